//! Each case marks its secrets with « and ».

use std::ops::Range;

use midcall_credentials::*;
use proptest::prelude::*;

fn unmarked(case: &str) -> String {
    case.replace(['«', '»'], "")
}

fn marked(text: &str, secrets: Vec<Range<usize>>) -> String {
    let mut text = text.to_owned();
    for secret in secrets.into_iter().rev() {
        text.insert(secret.end, '»');
        text.insert(secret.start, '«');
    }
    text
}

/// Reports every wrong case at once.
fn check(cases: &str, mark: impl Fn(&str) -> String) {
    let cases = cases.lines().map(str::trim).filter(|case| !case.is_empty());
    let wrong: Vec<_> = cases
        .map(|case| (case, mark(&unmarked(case))))
        .filter(|(case, found)| case != found)
        .map(|(case, found)| format!("expected {case}\n   found {found}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Two spaces separate the arguments.
fn mark_args(line: &str) -> String {
    let args: Vec<String> = line.split("  ").map(str::to_owned).collect();
    let found = in_args(&args);
    let own = |index| found.iter().filter(|(at, _)| *at == index).map(|(_, secret)| secret.clone()).collect();
    args.iter().enumerate().map(|(index, arg)| marked(arg, own(index))).collect::<Vec<_>>().join("  ")
}

#[test]
fn secrets_are_found_in_arguments() {
    let cases = r#"
        --api-key  «hunter2»  --port  80
        --password=«a b;c=d&e»
        --password  «-dash1»
        --stripe-key  «abc»  --sort-key  name
        --key  «mykey12345»  --key  color
        --passwort  «größe»  --clave-api=«abc»  --密码=«abc»
        API_KEY="«a b»"
        -e  DB_PASSWORD=«my pass»  -e  GITHUB_TOKEN  ghcr.io/owner/server
        --env=API_KEY=«abc»
        --config  {"apiKey":"«a\"b»","region":"eu","pin": «1234»}
        --config  "{\"notionKey\":\"«abc»\",\"page\":\"x\"}"
        {'password': '«a b»', 'user': 'ann'}
        {"headers":{"Authorization":"Bearer «abc»"},"other":"«Zq5x7Lm2Pv9aaQ1x»"}
        --header  Authorization: Bearer «abc»
        --header  Authorization:«abc»
        --header=X-Api-Key: «a b»
        --header  Cookie: «a=1; b=2»
        --headers  X-Api-Key  «abc»  https://h/mcp
        postgres://ann:«pa$$w0rd»@db/main
        --url=postgres://ann:«p@ss»@db:5432/main?sslmode=require
        mysql://ann:«p/w#d»@db/main
        redis://:«pw»@cache:6379
        postgres://ann:«P@ss#2024x»@db/main  postgres://ann:«p@ss/w0rd»@db/main?name=a@b
        postgres://ann:«2024#Winter»@db  mysql://root:«my pass»@db
        scott/«Summer2024!»@localhost/XEPDB1  scott/«Summer2024»@ORCL
        --user  admin:«Summer2024!»  --user  1000:1000  --dbpass  «abc»  --pw  «abc»
        Server=h; User ID=sa; Password=«Tr0ub&dor three»; Encrypt=True
        Password=«Zx9&Winter24»;Server=h
        ann:«p:w»@tcp(db:3306)/main
        jdbc:oracle:thin:ann/«tiger»@db:1521/orcl
        jdbc:sqlserver://db;user=ann;password=«a,b)c»;encrypt=true
        DefaultEndpointsProtocol=https;AccountName=acme;AccountKey=«ab+c/d==»;EndpointSuffix=core.windows.net
        Endpoint=sb://h/;SharedAccessKeyName=Root;SharedAccessKey=«abc=»
        Driver={ODBC};UID=ann;PWD={«a;b»};Trusted=no
        Server=db;User Id=ann;Password=«my pass»;
        host=db password=«abc» dbname=main
        -c  API_KEY=«abc» exec server --access-token=«def» --token «ghi» --password '«j k»'
        mcp-remote  https://h/api/s/«Zq5x7Lm2Pv9aaQ1»/mcp
        server  «3f9a1c77e2b05d384f9a1c77e2b05d38»
        -k  «Zq5x7Lm2Pv9aaQ1xT8w=»
        «sk-proj-a1B2c3D4e5F6g7H8i9J0»
    "#;
    check(cases, mark_args);
}

#[test]
fn ordinary_arguments_are_left_alone() {
    let cases = r#"
        -y  @modelcontextprotocol/server-filesystem@2026.8.31  /home/ann/Zq5x7Lm2Pv9aaQ1x/notes
        --auth  basic  --use-token  server.js  --no-auth  data  --token  -v
        --credentials  ~/google.json  --private-key  /home/ann/.ssh/id  --token-file  token
        --model  claude-3-5-sonnet-20241022  --class  getUserProfileSettings  --max-tokens  4096
        --tenant-id  0f8fad5b-d9cb-469f-a165-70867728950e  --project-ref=3f9a1c77e2b05d384f9a
        ghcr.io/owner/server@sha256:3f9a1c77e2b05d384f9a1c77e2b05d38  npm:server@1.2.3  git@host:owner/repo
        --from  git+https://host/owner/repo@3f9a1c77e2b05d384f9a1c77e2b05d38
        --header  Authorization:${AUTH_HEADER}  --header  Authorization: Bearer ${TOKEN}  --api-key  $API_KEY
        -c  API_KEY="$(pass show key)" TOKEN=$TOKEN server postgres://ann:$PASSWORD@db
        --api-key  <your-key>  --token  %API_TOKEN%  --token  YOUR_TOKEN  --auth  browser
        ghcr.io/acme/secrets:v1.2  token-counter:latest  bitwarden-secret==1.0.2  owner/server2024@main
        redis://cache:6379/0?name=a@b  jdbc:sqlserver://db:1433;user=ann@corp
        C:\Users\ann\Zq5x7Lm2Pv9aaQ1x\server.js
        http://localhost:8080/@scope/name  http://[::1]:80/a@b  ssh://git@host:22/repo
    "#;
    check(cases, mark_args);
}

#[test]
fn secrets_are_found_in_urls() {
    let cases = "
        https://h/mcp?api_key=«abc»&v=2&token=«a%2Bb»#top
        https://h/mcp?exaApiKey=«abc»&profile=main
        https://h/s/«TOKEN123»/mcp
        https://h/api/mcp/s/«Zq5x7Lm2Pv9aaQ1xT8w==»/mcp
        https://h/mcp/«0f8fad5b-d9cb-469f-a165-70867728950e»/sse?user_id=0f8fad5b-d9cb-469f-a165-70867728950e
        https://h/«fc-3f9a1c77e2b05d384f9a»/v2/mcp
        https://h/mcp?config=«eyJhcGlLZXkiOiJhYmMifQ»
        https://«3f9a1c77e2b05d384f9a»@h/mcp
        https://«3f9a1c77e2b05d384f9a:x-oauth-basic»@h/mcp
        https://ann:«pw»@h:8443/mcp
        https://mcp.example.com/v1/2025-06-18-preview/mcp
        https://h/@owner/some-server-name2/mcp?readonly=true
        https://a1b2c3d4e5f6g7h8.tunnel.example/s/docs/mcp
        http://127.0.0.1:18500/mcp
    ";
    check(cases, |url| marked(url, in_url(url)));
}

#[test]
fn secrets_are_found_in_variables_and_headers() {
    let cases = r#"
        API_KEY «one»
        Authorization «Bearer abc»
        VALUE «basic dXNlcjpwdw==»
        VALUE «sk-proj-a1b2c3»
        NOTION «3f9a1c77e2b05d384f9a1c77e2b05d38»
        AWS_SECRET_ACCESS_KEY «/Jalr+UtnFEMI»
        DATABASE_URL postgres://app:«hunter2»@db/main
        OPENAPI_HEADERS {"Authorization": "Bearer «abc»"}
        NODE_OPTIONS --title=«sk-a1b2c3d4e5f6g7h8» --require x
        TELEGRAM_API_HASH «abc»
        DBPASS «abc»
        DB_PWD_RO «Monkey.key»
        BW_SESSION «q1W/e2R+t3Y4u5I6o7P8a9S0==»
        TIKTOK_SESSION_ID «3f9a1c77e2b05d384f9a»
        SUBSTACK_SID «s%3Aabc123.def456ghi»
        DESKTOP_SESSION ubuntu-wayland
        XDG_SESSION_ID 2
        AZURE_TOKEN_CREDENTIALS prod
        AZURE_SUBSCRIPTION 0f8fad5b-d9cb-469f-a165-70867728950e
        TOKEN_STORAGE file
        AWS_SECRET_REGION us-east-1
        API_KEY_HEADER X-API-Key
        SSH_KEY /data/id_rsa
        SSH_ASKPASS ksshaskpass
        API_KEY <YOUR_API_KEY>
        NOTION_PAGE_ID 3f9a1c77e2b05d384f9a1c77e2b05d38
        USE_AUTH true
        GOOGLE_APPLICATION_CREDENTIALS /home/ann/key.json
        PWD /data/project
        OLDPWD /data/project
        LOCALE sk-SK
        PLAN Basic plan for teams
        PATH /nix/store/3f9a1c77e2b05d384f9a1c77e2b05d38-node/bin:/usr/bin
        DBUS_SESSION_BUS_ADDRESS unix:path=/run/user/1000/bus,guid=3f9a1c77e2b05d384f9a1c77e2b05d38
        SSH_AUTH_SOCK /tmp/ssh-Zq5x7Lm2Pv9aaQ1x/agent.1
    "#;
    check(cases, |case| {
        let (name, value) = case.split_once(' ').unwrap();
        format!("{name} {}", marked(value, in_value(name, value)))
    });
}

#[test]
fn output_loses_its_secrets_and_keeps_its_sentences() {
    let cases = r#"
        login failed: PASSWORD=«abc», user=ann
        { apiKey: '«abc»', token: «a1b2c3», user: 'ann' }
        {"text":"{\"password\":\"«a b»\"}"}
        Authorization: Bearer «abcdef123456»
        spawn server --api-key «a1b2c3» failed
        contraseña=«abc» 密码：«a1b2c3» 密钥是«sk-a1b2c3d4e5f6g7h8»错误
        The key is «ghp_a1b2c3d4e5f6g7h8».
        Could not log in with password: «hunter2»
        Error loading credentials: FileNotFoundError. Failed to refresh token: ECONNREFUSED 127.0.0.1:443
        Failed to get access token: AADSTS700016: not found. SyntaxError: Unexpected token: 'export'
        InvalidTokenError: BadSignature
        Invalid token: expected a string. Use --token to set one. if token == other
        commit 3f9a1c77e2b05d384f9a1c77e2b05d38, request 0f8fad5b-d9cb-469f-a165-70867728950e
        {"token":{"type":"string"},"password":null,"url":"https://h/?token="}
        at auth::token (auth.js:10)
    "#;
    check(cases, |text| marked(text, in_text(text)));
}

#[test]
fn a_password_is_known_in_the_major_languages() {
    let names = "Zugriffsschlüssel jeton MDP parola_d_ordine parola kata_sandi mật_khẩu пароль كلمة_المرور סיסמה पासवर्ड \
        รหัสผ่าน 请输入密码以继续 访问令牌 APIキー 비밀번호를 API_ANAHTARI \
        TAN smsTan Bestätigungscode 認証コード";
    names.split_whitespace().for_each(|name| assert!(is_secret_name(name), "{name}"));
    ["tan", "parola_chiave", "最大トークン数", "令牌数量"]
        .iter()
        .for_each(|name| assert!(!is_secret_name(name), "{name}"));
}

#[test]
fn a_known_value_is_hidden_wherever_a_line_break_cuts_it() {
    let (secret, mask) = ("Tr0ub4dör-and 3-horses", Mask::default());
    mask.add(secret);
    let shown = |lines: &[String]| {
        let mut wrapping = midcall_credentials::Wrapping::default();
        let hide =
            |line: &String| wrapping.pieces(line, std::slice::from_ref(&mask)).hide_in(line, |text| mask.apply(text));
        lines.iter().map(hide).collect::<Vec<_>>().join("\n").replace(midcall_credentials::HIDDEN, "*")
    };
    for (at, _) in secret.char_indices().skip(1) {
        let (start, rest) = secret.split_at(at);
        let left = if at < 4 { start } else { "*" };
        let lines = [format!("  │ at db/{} │", start.trim()), format!("  │ {} failed │", rest.trim())];
        assert_eq!(shown(&lines), format!("  │ at db/{left} │\n  │ * failed │"));
    }
    let in_three = ["ERROR db/Tr0ub4 server.py:12", "   dör-and", "   3-horses!", "horses, Tr0", "done"];
    assert_eq!(shown(&in_three.map(str::to_owned)), "ERROR db/* server.py:12\n   *\n   *!\nhorses, Tr0\ndone");
}

#[test]
fn a_known_value_is_hidden_however_it_is_written() {
    let mask = Mask::default();
    ["größe 7'\"!", "postgres://app:p%40ssword@db", "Bearer tok12345"].iter().for_each(|value| mask.add(value));
    for (text, expected) in [
        (r#"größe 7'\"! gr\u00f6\u00dfe 7'\"! größe 7\'"!"#, "* * *"),
        ("gr%C3%B6%C3%9Fe+7%27%22%21 gr%C3%B6%C3%9Fe%207%27%22%21 gr%C3%B6%C3%9Fe%207'%22!", "* * *"),
        ("p@ssword p%40ssword tok12345", "* * *"),
        // "tok12345", and then with "a" and "ab" before it.
        ("dG9rMTIzNDU= YXRvazEyMzQ1 YWJ0b2sxMjM0NQ==", "*U= YX* YWJ*Q=="),
    ] {
        assert_eq!(mask.apply(text).replace(HIDDEN, "*"), expected);
    }
    mask.remove("tok12345");
    assert_eq!((mask.finds("tok12345"), mask.finds("p@ssword"), mask.len()), (false, true, 3));
}

#[test]
fn a_part_of_a_known_value_is_hidden_alone_too() {
    for (value, part) in [
        ("neo4j/Summer2024!", "Summer2024!"),
        ("admin:HunterHunter", "HunterHunter"),
        ("uid=77; li_at=AQEDAxk.3mPq", "AQEDAxk.3mPq"),
        // "ann:Autumn2024!"
        ("Basic YW5uOkF1dHVtbjIwMjQh", "Autumn2024!"),
        (r#"{"private_key":"-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----\n"}"#, "MIIEvQ"),
    ] {
        let mask = Mask::default();
        mask.add(value);
        assert_eq!(mask.apply(&format!("got {part}.")), format!("got {HIDDEN}."));
    }
}

#[test]
fn a_password_that_is_a_word_leaves_other_words_whole() {
    let mask = Mask::default();
    ["prod", "4711", "postgres://postgres:postgres@db/app"].iter().for_each(|value| mask.add(value));
    let hidden = mask.apply(r"prod products reproduce\nprod 4711 147110 postgres").replace(HIDDEN, "*");
    assert_eq!(hidden, r"* products reproduce\n* * 147110 postgres");
}

#[test]
fn a_long_text_of_one_opening_is_read_to_its_end() {
    let key = "-----BEGIN PRIVATE KEY-----A-----END PRIVATE KEY-----\n";
    for (opening, count) in [(key, 50_000), ("token:", 0), ("a://a:a/", 0), ("a/", 0), ("Bearer ", 0)] {
        let text = format!("{} password=x", opening.repeat(50_000));
        assert_eq!(in_text(&text).len(), count + 1, "{opening}");
    }
}

proptest! {
    #[test]
    fn ranges_are_in_order_and_cut_no_character(
        parts in prop::collection::vec(prop::sample::select(vec![
            "password", "--token", "key", "Bearer", "a", "é", "密码", "：", "=", ":", "://", "@", "/", "?", "&", ";", " ",
            "\"", "'", "\\", "{", "}", "$", "\n", "-----BEGIN PRIVATE KEY", "Zq5x7Lm2Pv9aaQ1x", "tcp(", "80",
        ]), 0..14),
    ) {
        let text = parts.concat();
        let in_argument = in_args(std::slice::from_ref(&text)).into_iter().map(|(_, secret)| secret).collect();
        for secrets in [in_text(&text), in_url(&text), in_value("X", &text), in_argument] {
            let mut done = 0;
            for secret in secrets {
                prop_assert!(done <= secret.start && text.get(secret.clone()).is_some_and(|it| !it.is_empty()));
                done = secret.end;
            }
        }
    }
}
