//! YAML, which Goose uses. It is built from the parser's events, so that `1.10` and `007` stay the text that they are.

use std::collections::HashMap;

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Keys, Tree, check_depth};
use crate::Result;

/// Aliases of aliases grow without bound.
const MOST_COPIED_BYTES: usize = 1 << 20;

struct Loader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Value>,
    copied: usize,
}

pub(super) fn parse(text: &str) -> Result<Tree> {
    let mut loader = Loader { parser: Parser::new_from_str(text), anchors: HashMap::new(), copied: 0 };
    let mut tree = Tree::default();
    loop {
        match loader.next()? {
            (Event::StreamEnd, _) => return Ok(tree),
            (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd | Event::Nothing, _) => {}
            (event, line) => match loader.node(event, line, 0, &mut tree.keys)? {
                Value::Null => {}
                value if tree.value.is_null() => tree.value = value,
                _ => return Err(format!("on line {line}: a second document starts, and only one is read").into()),
            },
        }
    }
}

impl Loader<'_> {
    fn next(&mut self) -> Result<(Event, usize)> {
        let next = self.parser.next_token().map(|(event, marker)| (event, marker.line()));
        next.map_err(|error| format!("on line {}: {}", error.marker().line(), error.info()).into())
    }

    fn node(&mut self, event: Event, line: usize, depth: usize, keys: &mut Keys) -> Result<Value> {
        check_depth(depth, line)?;
        let (value, anchor) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain(text), anchor),
            Event::Scalar(text, _, anchor, _) => (Value::String(text), anchor),
            Event::SequenceStart(anchor, _) => (self.sequence(depth, keys)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth, keys)?, anchor),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
                check_depth(depth + levels(&value), line)?;
                self.count_copy(&value, line)?;
                (value, 0)
            }
            _ => return Err(format!("on line {line}: a value is missing").into()),
        };
        if anchor != 0 {
            self.count_copy(&value, line)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn count_copy(&mut self, value: &Value, line: usize) -> Result<()> {
        self.copied += value.to_string().len();
        if self.copied > MOST_COPIED_BYTES {
            return Err(format!("on line {line}: its anchors and aliases repeat more than 1 MiB").into());
        }
        Ok(())
    }

    fn sequence(&mut self, depth: usize, keys: &mut Keys) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            let (event, line) = self.next()?;
            let keys = match event {
                Event::SequenceEnd => return Ok(Value::Array(items)),
                Event::SequenceStart(..) | Event::MappingStart(..) => keys.mark(&items.len().to_string(), line),
                _ => &mut *keys,
            };
            items.push(self.node(event, line, depth + 1, keys)?);
        }
    }

    fn mapping(&mut self, depth: usize, keys: &mut Keys) -> Result<Value> {
        let mut map = Map::new();
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(Value::Object(map)),
                (Event::Scalar(key, ..), line) => (key, line),
                (_, line) => return Err(format!("on line {line}: a key must be plain text").into()),
            };
            let below = keys.mark(&key, line);
            let (event, line) = self.next()?;
            let value = self.node(event, line, depth + 1, below)?;
            if key == "<<" {
                merge(&mut map, value);
            } else {
                map.insert(key, value);
            }
        }
    }
}

fn levels(value: &Value) -> usize {
    let members = value.as_object().into_iter().flat_map(Map::values);
    value.as_array().into_iter().flatten().chain(members).map(|inner| 1 + levels(inner)).max().unwrap_or(0)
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
