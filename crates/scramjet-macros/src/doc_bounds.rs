//! Rewrites the bounds of an item for rustdoc, which would otherwise print the names of private traits.

use proc_macro::{TokenStream, TokenTree};

/// `item`, a trait or a function with a body, with `bounds` in place of its supertraits and its `where` clause.
pub fn replace(item: TokenStream, bounds: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = item.into_iter().collect();
    let body = tokens.pop().expect("an item has tokens");
    let mut open_angles = 0;
    let head = tokens.into_iter().take_while(|token| match token {
        TokenTree::Punct(mark) => {
            open_angles += i32::from(*mark == '<') - i32::from(*mark == '>');
            // After the `>` of an arrow the count is negative, so the paths of a return type are kept.
            *mark != ':' || open_angles != 0
        }
        TokenTree::Ident(word) => word.to_string() != "where",
        _ => true,
    });
    head.chain(bounds).chain([body]).collect()
}
