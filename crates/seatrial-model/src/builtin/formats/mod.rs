//! The forms that strings must have, by the names that the field tables use.

pub(super) mod image;
pub(super) mod schedule;

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::address;
use crate::formats::names::{self, is_dns_label, is_dns_name, is_label_key};

pub(super) struct Format {
    name: &'static str,
    pub accepts: fn(&str) -> bool,
    /// What completes "must be".
    pub expected: &'static str,
}

impl Format {
    /// What an address must also be under the gate StrictIPCIDRValidation.
    pub fn strict_form(&self) -> Option<&'static Format> {
        match self.name {
            "ip" | "endpoint-ip" => Some(STRICT_IP),
            "cidr" | "padded-cidr" => Some(STRICT_CIDR),
            _ => None,
        }
    }

    pub fn named(name: &str) -> Option<&'static Format> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }
}

/// Declares each format as a constant, and lists them all for the tables.
macro_rules! formats {
    ($($constant:ident $name:literal: $accepts:expr, $expected:expr;)*) => {
        $(pub(super) const $constant: &Format = &Format { name: $name, accepts: $accepts, expected: $expected };)*
        pub(super) const FORMATS: &[&Format] = &[$($constant),*];
    };
}

const A_LABEL: &str = "at most 63 lower-case letters, digits and '-', with a letter or digit at each end";
const A_NAME: &str = "at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end";
const A_KEY: &str = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional \
                     prefix such as example.com/";

formats! {
    DNS_LABEL "dns-label": is_dns_label, A_LABEL;
    DNS_LABEL_OR_EMPTY "dns-label-or-empty": |text| text.is_empty() || is_dns_label(text), A_LABEL;
    DNS_LABEL_OR_STAR "dns-label-or-star": |text| text == "*" || is_dns_label(text), A_LABEL;
    DNS_NAME "dns-name": is_dns_name, A_NAME;
    DNS_NAME_OR_EMPTY "dns-name-or-empty": |text| text.is_empty() || is_dns_name(text), A_NAME;
    DNS_NAME_OR_STAR "dns-name-or-star": |text| text == "*" || is_dns_name(text), A_NAME;
    DNS_NAME_PREFIX "dns-name-prefix": |text| is_dns_name(&names::complete_prefix(text)), A_NAME;
    SERVICE_NAME "service-name": names::is_service_name,
        "at most 63 lower-case letters, digits and '-', starting with a letter and not ending with '-'";
    KIND_NAME "kind-name": |text| names::is_service_name(&text.to_lowercase()), "the name of a kind";
    API_VERSION "api-version": names::is_api_version, "an API version such as v1 or example.com/v1";
    HOST "host": |text| text.len() <= 253 && is_dns_name(text.strip_prefix("*.").unwrap_or(text)),
        "a lower-case host name, which may start with '*.'";
    WEBHOOK_NAME "webhook-name": |text| is_dns_name(text) && text.matches('.').count() >= 2,
        "a lower-case domain name of at least three parts";
    CSI_DRIVER "csi-driver": |text| text.len() <= 63 && is_dns_name(&text.to_lowercase()),
        "a domain name of at most 63 characters";
    DOMAIN_PATH "domain-path": names::is_domain_path, "a domain and a path, such as example.com/controller";
    LABEL_KEY "label-key": is_label_key, A_KEY;
    ANY_CASE_LABEL_KEY "any-case-label-key": |text| is_label_key(text) || is_label_key(&text.to_lowercase()), A_KEY;
    LABEL_VALUE "label-value": names::is_label_value,
        "empty, or at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";
    FINALIZER "finalizer": names::is_finalizer, "a name with a domain, such as example.com/cleanup";
    DATA_KEY "data-key": names::is_data_key, "at most 253 letters, digits, '-', '_' and '.', not starting with '..'";
    PORT_NAME "port-name": names::is_port_name,
        "a port name: at most 15 lower-case letters, digits and single '-' between them, with at least one letter";
    HEADER_NAME "header-name": |text| names::is_made_of(text, "-"), "letters, digits and '-'";
    IDENTIFIER "identifier": names::is_identifier, "a CEL identifier";
    PATH_SEGMENT "path-segment": |text| !matches!(text, "." | "..") && !text.contains(['/', '%']),
        "free of '/' and '%', and neither '.' nor '..'";
    STRICT_ENV_NAME "strict-env-name": |text| names::is_data_key(text) && !text.starts_with(|c: char| c.is_ascii_digit()),
        "letters, digits, '-', '_' and '.', not starting with a digit";
    ENV_NAME "env-name": |text| text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
        "printable ASCII without '='";
    SYSCTL "sysctl": |text| text.len() <= 253 && text.split(['.', '/']).all(|part| names::is_lower_word(part, "-_")),
        "a kernel parameter such as net.core.somaxconn";
    CONTAINER_RESOURCE "container-resource": names::is_container_resource,
        "cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain";
    QUOTA_RESOURCE "quota-resource": names::is_quota_resource, "a resource that a quota can count, or a name with a domain";
    UNRESERVED "unreserved": names::is_unreserved, "outside kubernetes.io and k8s.io";
    WINDOWS_USER "windows-user": names::is_windows_user, "a Windows user name, with an optional domain";
    ATTRIBUTE_NAME "attribute-name": names::is_attribute_name, "an identifier, after an optional domain and '/'";
    FULL_ATTRIBUTE_NAME "full-attribute-name": |text| text.contains('/') && names::is_attribute_name(text),
        "a domain and an identifier, such as example.com/model";
    POOL_NAME "pool-name": |text| text.split('/').all(is_dns_name), "lower-case names, joined by '/'";
    SEMANTIC_VERSION "semantic-version": |text| semver::Version::parse(text).is_ok(), "a version such as 1.2.3";
    SIGNER_NAME "signer-name": names::is_signer_name, "a domain and a name, such as example.com/signer";
    KEY_USAGE "key-usage": names::is_key_usage, "a key usage, such as client auth";
    ISCSI_NAME "iscsi-name": is_iscsi_name, "an iSCSI name that starts with iqn, eui or naa";

    NOT_EMPTY "not-empty": |text| !text.is_empty(), "filled in";
    NOT_BLANK "not-blank": |text| !text.trim().is_empty(), "filled in";
    TRIMMED "trimmed": |text| text.trim() == text, "free of white space at its ends";
    ONE_LINE "one-line": |text| !text.trim().contains(['\n', '\r']), "one line";
    NO_SLASH "no-slash": |text| !text.contains('/'), "free of '/'";
    DOMAIN_KEY "domain-key": |text| text.contains('/') && is_label_key(&text.to_lowercase()), "a name after a domain and '/'";
    EXTENDED_RESOURCE "extended-resource": names::is_extended_resource, "a name with a domain outside kubernetes.io";
    BUNDLE_NAME "bundle-name": |text| is_dns_name(text.rsplit(':').next().unwrap_or(text)), A_NAME;
    PERCENT "percent": |text| percent(text).is_some(), "a whole number without quotes, or a percentage such as 25%";
    SHARE "share": |text| percent(text).is_some_and(|share| share <= 100),
        "a whole number without quotes, or a percentage of at most 100%";
    TIME_ZONE "time-zone": schedule::is_time_zone, "a time zone such as Etc/UTC or Europe/Berlin";

    ABSOLUTE_PATH "absolute-path": |text| text.starts_with('/'), "a path that starts with '/'";
    NO_BACKSTEP "no-backstep": |text| !has_backstep(text), "a path without '..'";
    RELATIVE_PATH "relative-path": |text| !text.starts_with('/') && !has_backstep(text), "a relative path without '..'";
    VOLUME_PATH "volume-path": |text| !text.starts_with('/') && !text.starts_with("..") && !has_backstep(text),
        "a relative path without '..'";
    URL_PATTERN "url-pattern": address::is_url_pattern, "'*', or a path that starts with '/' and may end with '/*'";
    WEBHOOK_URL "webhook-url": address::is_webhook_url, "an https URL with no user, query or fragment";
    WEBHOOK_PATH "webhook-path": address::is_webhook_path, "a path of lower-case segments that starts with '/'";

    IP "ip": |text| address::ip(text).is_some(), "an IP address";
    NOT_IP "not-ip": |text| address::ip(text).is_none(), "a name, not an IP address";
    ENDPOINT_IP "endpoint-ip": address::is_endpoint, "an IP address that is not loopback, link-local or unspecified";
    CIDR "cidr": |text| address::Network::parse(text).is_some(), "an address range such as 10.0.0.0/8";
    EXACT_CIDR "exact-cidr": address::is_exact_range, "an address range in its shortest form, such as 10.0.0.0/8";
    PADDED_CIDR "padded-cidr": |text| (CIDR.accepts)(text.trim()), CIDR.expected;
    STRICT_IP "strict-ip": address::is_unambiguous, "an IP address with no leading zeros, and not IPv4 written as IPv6";
    STRICT_CIDR "strict-cidr": |text| address::is_unambiguous_range(text.trim()),
        "an address range with no leading zeros and no bits set beyond its prefix, such as 10.0.0.0/8";
    HOST_PORTS "host-ports": |text| text.split(',').all(|pair| pair.matches(':').count() == 1 || pair.contains("]:")),
        "host:port pairs, joined by commas";
}

/// The number in a text such as `25%`.
pub fn percent(text: &str) -> Option<u64> {
    let digits = text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    digits.parse().ok()
}

fn has_backstep(path: &str) -> bool {
    path.split('/').any(|part| part == "..")
}

fn is_iscsi_name(text: &str) -> bool {
    static FORM: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        Regex::new(r"^(iqn\.\d{4}-\d{2}\.[A-Za-z0-9.-]+:[^,;*&$|\s]+|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$")
    });
    FORM.as_ref().is_ok_and(|form| form.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_tell_look_alikes_apart() {
        let samples = [
            (DNS_LABEL, "0-a", "a.b"),
            (DNS_NAME, "a.b-c", "a..b"),
            (DNS_NAME_PREFIX, "app-", "-app"),
            (SERVICE_NAME, "a0", "0a"),
            (LABEL_KEY, "example.com/A_b", "Example.com/a"),
            (LABEL_VALUE, "", "1.4+build"),
            (PORT_NAME, "h2c", "8080"),
            (HOST, "*.example.com", "a.*.com"),
            (SHARE, "100%", "101%"),
            (IP, "010.0.0.1", "10.0.0"),
            (ENDPOINT_IP, "10.0.0.1", "::ffff:127.0.0.1"),
            (CIDR, "fd00::/64", "10.0.0.0/33"),
            (ISCSI_NAME, "iqn.2001-04.com.example:disk", "iqn.example"),
            (TIME_ZONE, "Asia/Kolkata", "Asia/Mumbai"),
            (WEBHOOK_URL, "https://example.com:8443/a", "http://example.com"),
            (CONTAINER_RESOURCE, "example.com/gpu", "gpu"),
        ];
        for (format, good, bad) in samples {
            assert!((format.accepts)(good) && !(format.accepts)(bad), "{}", format.name);
        }
    }
}
