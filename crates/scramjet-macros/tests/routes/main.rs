//! Builds crates that use Scramjet, with cargo, the ways that users do. They share one target folder.
#![cfg(target_os = "linux")]

mod building;
mod cudarc;
mod distribution;
mod guides;
mod libraries;
mod misuse;
mod project;
mod refusals;
mod toolchains;
