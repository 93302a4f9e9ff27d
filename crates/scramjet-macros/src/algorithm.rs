//! Makes a public function of `scramjet` tell profilers its name.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// `function`, tracking its caller, and with an `InCall` for as long as its body runs.
pub fn mark(function: TokenStream) -> TokenStream {
    let code = |text: &str| text.parse::<TokenStream>().expect("it is Rust");
    let mut head: Vec<TokenTree> = function.into_iter().collect();
    let Some(TokenTree::Group(body)) = head.pop() else { panic!("an algorithm is a function with a body") };
    let name = head.iter().skip_while(|token| token.to_string() != "fn").nth(1).expect("a function has a name");
    let mut statements = code(&format!("let _in_call = crate::base::profiling::InCall::of(\"{name}\");"));
    statements.extend(body.stream());
    let mut marked = Group::new(Delimiter::Brace, statements);
    marked.set_span(body.span());
    code("#[track_caller]").into_iter().chain(head).chain([marked.into()]).collect()
}
