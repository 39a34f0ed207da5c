use serde_json::{Value, json};

use super::*;

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

fn structure(json: &str) -> Value {
    let folded = read_result(&format!(r#"{{"structuredContent":{json}}}"#)).unwrap()["structuredContent"].take();
    assert_eq!(count_in(&folded), 5, "it is not folded");
    folded
}

#[test]
fn text_is_counted_as_its_value_is() {
    for text in [r#"{"a":[1,{"b":"[,\",{\\"}],"c":[],"d":null}"#, "[[[[]]]]", " [ 1 , true ] "] {
        let count = count_in(&serde_json::from_str(text).unwrap());
        assert!(exceeds(text, count - 1) && !exceeds(text, count), "{text}");
    }
}

#[test]
fn a_folded_part_does_not_count_and_is_written_as_it_came() {
    let part = format!(r#"{{"10":1.50,"2":18446744073709551617,"a b":"\" \\","z":{}}}"#, zeros(MOST_IN_MESSAGE));
    let text = format!(r#"{{"content":[],"structuredContent":{part},"isError":false}}"#);
    assert_eq!(to_text(&read_result(&text.replace(":1.50,", " :\r\n 1.50 ,")).unwrap()), text);
    let refusal = read_result(&text.replace("structuredContent", "_meta")).unwrap_err();
    assert_eq!(refusal.to_string(), "it holds more than the limit of 400,000 values");
}

#[test]
fn a_folded_object_takes_a_member_once_and_a_list_never() {
    let (list, mut object) = (zeros(FEW), structure(&format!(r#"{{"n":{}}}"#, zeros(FEW))));
    assert!(is_object(&object) && insert_first(&mut object, "note", json!("x")));
    assert!(!insert_first(&mut object, "note", json!("y")));
    assert_eq!(to_text(&object), format!(r#"{{"note":"x","n":{list}}}"#));
    assert!(!is_object(&structure(&list)) && !insert_first(&mut structure(&list), "note", json!("x")));
}

#[test]
fn a_secret_is_hidden_in_a_folded_part_which_stays_json() {
    let text = format!(r#"{{"hunter2":["hunte\u00722",471100],"pin":471100,"n":{}}}"#, zeros(FEW));
    let mask = midcall_credentials::Mask::default();
    ["hunter2", "471100"].into_iter().for_each(|secret| mask.add(secret));
    let hide = |part: &mut Value| _ = midcall_credentials::hide_inside(&mask, part);
    let (mut folded, mut parsed) = (structure(&text), serde_json::from_str(&text).unwrap());
    change(&mut folded, hide);
    hide(&mut parsed);
    assert_eq!(to_text(&folded), parsed.to_string());
    assert!(!to_text(&folded).contains("471100"));
}

#[test]
fn text_that_repeats_a_folded_part_is_known_in_any_layout() {
    let list = format!(r#"["é",{}]"#, zeros(FEW));
    let (folded, spaced) =
        (structure(&format!(r#"{{"result":{list}}}"#)), list.replace(',', ", ").replace('é', "\\u00e9"));
    assert!(repeats(&spaced, &folded) && repeats(&format!(r#"{{ "result": {spaced} }}"#), &folded));
    assert!(!repeats("", &folded) && !repeats(&list.replace("0]", "1]"), &folded));
}
