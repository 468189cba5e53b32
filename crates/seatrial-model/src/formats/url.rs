//! URLs as Go reads a request URI: an absolute URL or an absolute path, with nothing normalised.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Url {
    pub scheme: String,
    /// With its port, and the brackets of an IPv6 address.
    pub host: String,
    path: String,
    query: String,
}

impl Url {
    pub fn parse(text: &str) -> Option<Url> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let before_fragment = |text: &str| text.split('#').next().unwrap_or("").to_owned();
        let query = if rest.contains('#') { String::new() } else { before_fragment(query) };
        let mut url = Url { scheme: scheme.to_ascii_lowercase(), query, ..Url::default() };
        if !rest.starts_with('/') {
            return (!scheme.is_empty() || text == "*").then_some(url);
        }
        let (authority, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let only = |text: &str, marks: &str| text.chars().all(|c| c.is_alphanumeric() || marks.contains(c));
        let port = match host.strip_prefix('[') {
            Some(bracketed) => bracketed.rsplit_once(']')?.1,
            None => host.rfind(':').map_or("", |colon| &host[colon..]),
        };
        let is_valid = only(user, "-._:~!$&'()*+,;=%@")
            && only(host, "-._~!$&'()*+,;=:[]<>\"%")
            && (port.is_empty() || port.strip_prefix(':')?.bytes().all(|byte| byte.is_ascii_digit()))
            && [user, host, path].into_iter().all(has_whole_escapes);
        url.host = host.into();
        url.path = before_fragment(path);
        is_valid.then_some(url)
    }

    pub fn hostname_and_port(&self) -> (&str, &str) {
        let split = self.host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
        let (name, port) = split.unwrap_or((&self.host, ""));
        (name.trim_start_matches('[').trim_end_matches(']'), port)
    }

    pub fn escaped_path(&self) -> String {
        const UNSAFE: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'<')
            .add(b'>')
            .add(b'\\')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}');
        utf8_percent_encode(&self.path, UNSAFE).to_string()
    }

    pub fn query(&self) -> impl Iterator<Item = (String, String)> {
        let decode = |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let pairs = self.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';'));
        pairs
            .filter(|pair| has_whole_escapes(pair))
            .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
            .map(move |(name, value)| (decode(name), decode(value)))
    }
}

fn has_whole_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|after| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}
