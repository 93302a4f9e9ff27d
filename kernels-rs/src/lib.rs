//! Everything that Scramjet runs on the device, as generic `no_std` Rust.
//!
//! This crate is internal to `scramjet` and changes with any release. Dependencies point one way:
//! [`kernel`] -> [`block`] -> [`warp`] -> [`thread`], and all of them read and write through [`range`].
//!
//! A function that is not generic must be `#[inline]`, or it has no bitcode in the crate that launches it.
#![no_std]

pub mod block;
pub mod entry;
pub mod kernel;
pub mod range;
pub mod thread;
pub mod warp;

/// What can be copied to a kernel: an item or a closure. Every `Copy + Send + Sync` type is `Plain`.
pub trait Plain: Copy + Send + Sync {}
impl<T: Copy + Send + Sync> Plain for T {}
