//! YAML, which Goose uses. It is built from the parser's events, so that `1.10` and `007` stay the text that they are.

use std::collections::HashMap;

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::Tree;
use crate::Result;

const DEEPEST: usize = 64;
/// Aliases of aliases grow without bound.
const MOST_COPIED_BYTES: usize = 1 << 20;

struct Loader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Value>,
    copied: usize,
    path: Vec<String>,
    tree: Tree,
}

pub(super) fn parse(text: &str) -> Result<Tree> {
    let parser = Parser::new_from_str(text);
    let mut loader = Loader { parser, anchors: HashMap::new(), copied: 0, path: Vec::new(), tree: Tree::default() };
    loop {
        match loader.next()? {
            (Event::StreamEnd, _) => return Ok(loader.tree),
            (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd | Event::Nothing, _) => {}
            (event, line) => match loader.node(event, line)? {
                Value::Null => {}
                value if loader.tree.value.is_null() => loader.tree.value = value,
                _ => return Err(format!("on line {line}: a second document starts, and only one is read")),
            },
        }
    }
}

impl Loader<'_> {
    fn next(&mut self) -> Result<(Event, usize)> {
        let next = self.parser.next_token().map(|(event, marker)| (event, marker.line()));
        next.map_err(|error| format!("on line {}: {}", error.marker().line(), error.info()))
    }

    fn node(&mut self, event: Event, line: usize) -> Result<Value> {
        if self.path.len() > DEEPEST {
            return Err(format!("on line {line}: it is nested more than {DEEPEST} levels deep"));
        }
        let (value, anchor) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain(text), anchor),
            Event::Scalar(text, _, anchor, _) => (Value::String(text), anchor),
            Event::SequenceStart(anchor, _) => (self.sequence()?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping()?, anchor),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.copied += value.to_string().len();
                if self.copied > MOST_COPIED_BYTES {
                    return Err(format!("on line {line}: its aliases repeat more than 1 MiB"));
                }
                (value, 0)
            }
            _ => return Err(format!("on line {line}: a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn sequence(&mut self) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            let (event, line) = self.next()?;
            if event == Event::SequenceEnd {
                return Ok(Value::Array(items));
            }
            self.path.push(items.len().to_string());
            items.push(self.node(event, line)?);
            self.path.pop();
        }
    }

    fn mapping(&mut self) -> Result<Value> {
        let mut map = Map::new();
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(Value::Object(map)),
                (Event::Scalar(key, ..), line) => (key, line),
                (_, line) => return Err(format!("on line {line}: a key must be plain text")),
            };
            self.path.push(key.clone());
            self.tree.mark(&self.path, line);
            let (event, line) = self.next()?;
            let value = self.node(event, line)?;
            self.path.pop();
            if key == "<<" {
                merge(&mut map, value);
            } else {
                map.insert(key, value);
            }
        }
    }
}

fn merge(map: &mut Map<String, Value>, shared: Value) {
    match shared {
        Value::Array(several) => several.into_iter().for_each(|shared| merge(map, shared)),
        Value::Object(shared) => {
            for (key, value) in shared {
                map.entry(key).or_insert(value);
            }
        }
        _ => {}
    }
}

fn plain(text: String) -> Value {
    match text.as_str() {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => match text.parse::<serde_json::Number>() {
            Ok(number) if number.to_string().eq(&text) => Value::Number(number),
            _ => Value::String(text),
        },
    }
}
