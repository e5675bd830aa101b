//! A bot in Rust for `nova-luna match`. It completes as many tasks as it can with each move.
//!
//! ```sh
//! rustc -O examples/bot.rs
//! nova-luna match run:./bot level-2
//! ```
//!
//! It picks two fields out of the text so that it needs no crate. A real bot would use serde_json.

use std::io;

/// The text after `key`, up to the next quote or closing brace.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split(['"', '}']).next()
}

fn main() -> io::Result<()> {
    // Each request is one line. The input closes when the match is over.
    for request in io::stdin().lines() {
        let request = request?;
        let moves = request.split('{').filter_map(|entry| {
            let completes: u32 = field(entry, r#""completes":"#)?.parse().ok()?;
            Some((completes, field(entry, r#""move":""#)?))
        });
        let (_, best) = moves.max_by_key(|&(completes, _)| completes).expect("a legal move");
        // `println!` flushes each line. In most languages you must do that yourself.
        println!("{best}");
    }
    Ok(())
}
