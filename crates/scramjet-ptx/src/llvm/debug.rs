//! Reads debug info. Types, functions and namespaces all have their file, scope and name as their first operands.

use super::codes::codes;
use super::{Metadata, Value, api, string};

/// What a [`Node`] describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// A list of nodes.
    List,
    /// A pointer or a reference. The type of a function item is one too, of size 0.
    Pointer,
    /// A struct, tuple, enum, union, array or closure, or a field or the variants of one.
    Holder,
    /// A generic parameter, with its argument.
    Parameter,
    Function,
    /// A block within a function.
    Block,
    Other,
}

/// A node of debug info.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(Value);

impl Node {
    fn new(near: Value, metadata: Metadata) -> Self {
        Self(api::MetadataAsValue(near.context(), metadata))
    }

    /// The description of `function`.
    pub fn of_function(function: Value) -> Option<Self> {
        Some(Self::new(function, api::GetSubprogram(function)?))
    }

    /// The functions that `instruction` was written in and inlined through, innermost first, each with the line.
    pub fn frames(instruction: Value) -> Vec<(Self, u32)> {
        let locations = super::list(api::InstructionGetDebugLoc(instruction), api::DILocationGetInlinedAt);
        let frame = |location| {
            let mut scope = Self::new(instruction, api::DILocationGetScope(location));
            while scope.tag() == Tag::Block {
                scope = scope.scope()?;
            }
            Some((scope, api::DILocationGetLine(location)))
        };
        locations.into_iter().filter_map(frame).collect()
    }

    pub fn tag(self) -> Tag {
        if api::GetMetadataKind(self.metadata()) == codes().tuple {
            return Tag::List;
        }
        // DWARF's `DW_TAG_*`.
        match api::GetDINodeTag(self.metadata()) {
            0x0f | 0x10 => Tag::Pointer,
            0x01 | 0x0d | 0x13 | 0x16 | 0x17 | 0x33 => Tag::Holder,
            0x2f => Tag::Parameter,
            0x2e => Tag::Function,
            0x0b => Tag::Block,
            _ => Tag::Other,
        }
    }

    /// The name of a type, field, function or namespace. It is empty if there is none.
    pub fn name(self) -> String {
        self.text(2)
    }

    /// The namespace, type or function that it is in.
    pub fn scope(self) -> Option<Self> {
        self.operand(1)
    }

    /// The path of the file that a function is in.
    pub fn file(self) -> String {
        self.operand(0).map(|file| file.text(0)).unwrap_or_default()
    }

    /// The line that a function starts on.
    pub fn line(self) -> u32 {
        api::DISubprogramGetLine(self.metadata())
    }

    /// The size of a type.
    pub fn bits(self) -> u64 {
        api::DITypeGetSizeInBits(self.metadata())
    }

    /// The nodes under this one, but for its file and scope.
    pub fn parts(self) -> Vec<Self> {
        let skipped = if matches!(self.tag(), Tag::List | Tag::Parameter) { 0 } else { 3 };
        self.operands().into_iter().skip(skipped).flatten().filter_map(api::IsAMDNode).map(Self).collect()
    }

    /// The types that a generic type or function was instantiated with.
    pub fn type_arguments(self) -> Vec<Self> {
        let lists = self.parts().into_iter().filter(|part| part.tag() == Tag::List);
        let items = lists.flat_map(Self::parts).filter(|item| item.tag() == Tag::Parameter);
        items.flat_map(Self::parts).collect()
    }

    fn metadata(self) -> Metadata {
        api::ValueAsMetadata(self.0)
    }

    fn operands(self) -> Vec<Option<Value>> {
        let mut all = vec![None; api::GetMDNodeNumOperands(self.0) as usize];
        api::GetMDNodeOperands(self.0, all.as_mut_ptr());
        all
    }

    fn operand(self, index: usize) -> Option<Self> {
        api::IsAMDNode((*self.operands().get(index)?)?).map(Self)
    }

    fn text(self, index: usize) -> String {
        let Some(&Some(text)) = self.operands().get(index) else { return String::new() };
        let mut len = 0;
        string(api::GetMDString(text, &mut len), len as usize)
    }
}
