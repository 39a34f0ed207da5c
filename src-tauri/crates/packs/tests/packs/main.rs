//! Packs as people bring them, and the store.
