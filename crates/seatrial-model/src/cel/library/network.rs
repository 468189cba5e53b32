//! IP addresses, CIDR ranges and URLs.

use std::collections::HashMap;
use std::net::IpAddr;

use cel::common::types::{CelMap, CelMapKey};

use super::Arg::{Own, Str};
use super::Opaque::{Cidr, Ip, Url};
use super::Refusal::{BadArgument, NotMine};
use super::{Arg, Opaque, Outcome, Refusal, boolean, integer, list, string};
use crate::formats;

pub(super) fn call(name: &str, arguments: &[Arg<'_, '_>]) -> Outcome<'static> {
    Ok(match (name, arguments) {
        ("ip", [Str(text)]) => Box::new(Ip(address(text)?)),
        ("isIP", [Str(text)]) => boolean(address(text).is_ok()),
        ("ip.isCanonical", [Str(text)]) => boolean(address(text)?.to_string() == *text),
        ("cidr", [Str(text)]) => Box::new(range(text)?),
        ("isCIDR", [Str(text)]) => boolean(range(text).is_ok()),
        ("url", [Str(text)]) => Box::new(Url(formats::Url::parse(text).ok_or(BadArgument)?.into())),
        ("isURL", [Str(text)]) => boolean(formats::Url::parse(text).is_some()),
        ("containsIP", [Own(outer), Str(text)]) => return call(name, &[Own(outer), Own(&Ip(address(text)?))]),
        ("containsCIDR", [Own(outer), Str(text)]) => return call(name, &[Own(outer), Own(&range(text)?)]),
        ("containsIP", [Own(Cidr(base, bits)), Own(Ip(ip))]) => boolean(masked(*base, *bits) == masked(*ip, *bits)),
        ("containsCIDR", [Own(Cidr(base, bits)), Own(Cidr(inner, inner_bits))]) => {
            boolean(bits <= inner_bits && masked(*base, *bits) == masked(*inner, *bits))
        }
        ("ip", [Own(Cidr(base, _))]) => Box::new(Ip(*base)),
        ("prefixLength", [Own(Cidr(_, bits))]) => integer((*bits).into()),
        ("masked", [Own(Cidr(base, bits))]) => Box::new(Cidr(masked(*base, *bits), *bits)),
        ("string", [Own(Cidr(base, bits))]) => string(format!("{base}/{bits}")),
        (_, [Own(Ip(ip))]) => return of_address(name, *ip),
        (_, [Own(Url(url))]) => return of_url(name, url),
        _ => return Err(NotMine),
    })
}

fn of_address(name: &str, ip: IpAddr) -> Outcome<'static> {
    let (link_local, link_local_multicast, broadcast) = match ip {
        IpAddr::V4(ip) => (ip.is_link_local(), ip.octets().starts_with(&[224, 0, 0]), ip.is_broadcast()),
        IpAddr::V6(ip) => (ip.is_unicast_link_local(), ip.segments()[0] & 0xff0f == 0xff02, false),
    };
    Ok(match name {
        "string" => string(ip.to_string()),
        "family" => integer(if ip.is_ipv4() { 4 } else { 6 }),
        "isUnspecified" => boolean(ip.is_unspecified()),
        "isLoopback" => boolean(ip.is_loopback()),
        "isLinkLocalUnicast" => boolean(link_local),
        "isLinkLocalMulticast" => boolean(link_local_multicast),
        "isGlobalUnicast" => {
            boolean(!(ip.is_unspecified() || ip.is_loopback() || ip.is_multicast() || link_local || broadcast))
        }
        _ => return Err(NotMine),
    })
}

fn of_url(name: &str, url: &formats::Url) -> Outcome<'static> {
    Ok(match name {
        "getScheme" => string(&url.scheme),
        "getHost" => string(&url.host),
        "getHostname" => string(url.hostname_and_port().0),
        "getPort" => string(url.hostname_and_port().1),
        "getEscapedPath" => string(url.escaped_path()),
        "getQuery" => {
            let mut grouped: HashMap<String, Vec<_>> = HashMap::new();
            url.query().for_each(|(name, value)| grouped.entry(name).or_default().push(string(value)));
            let entries = grouped.into_iter().map(|(name, values)| (name.into(), list(values)));
            Box::new(CelMap::from(entries.collect::<HashMap<CelMapKey, _>>()))
        }
        _ => return Err(NotMine),
    })
}

/// Kubernetes refuses an IPv4 address that is spelled as IPv6.
fn address(text: &str) -> Result<IpAddr, Refusal> {
    text.parse().ok().filter(|ip: &IpAddr| ip.to_canonical() == *ip).ok_or(BadArgument)
}

fn range(text: &str) -> Result<Opaque, Refusal> {
    let (base, written) = text.split_once('/').ok_or(BadArgument)?;
    let (base, bits) = (address(base)?, written.parse::<u8>().map_err(|_| BadArgument)?);
    let fits = bits <= if base.is_ipv4() { 32 } else { 128 };
    if fits && bits.to_string() == written { Ok(Cidr(base, bits)) } else { Err(BadArgument) }
}

fn masked(ip: IpAddr, bits: u8) -> IpAddr {
    match ip {
        IpAddr::V4(ip) => IpAddr::V4((ip.to_bits() & !u32::MAX.unbounded_shr(bits.into())).into()),
        IpAddr::V6(ip) => IpAddr::V6((ip.to_bits() & !u128::MAX.unbounded_shr(bits.into())).into()),
    }
}
