//! Whose requests to connect are read in one period. Each costs a decryption, and can come from anyone.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

pub(crate) const MAX_REQUESTS: usize = 256;
/// So that one machine with many ports cannot take them all.
const MAX_OF_A_HOST: usize = 16;

#[derive(Default)]
pub(crate) struct Quota {
    heard: BTreeMap<IpAddr, Vec<SocketAddr>>,
    count: usize,
}

impl Quota {
    pub(crate) fn allows(&self, from: SocketAddr) -> bool {
        let neighbours = self.heard.get(&host(from)).map_or(&[][..], Vec::as_slice);
        let has_room = neighbours.len() < MAX_OF_A_HOST || from.ip().to_canonical().is_loopback();
        self.count < MAX_REQUESTS && has_room && !neighbours.contains(&from)
    }

    pub(crate) fn spend(&mut self, from: SocketAddr) {
        self.heard.entry(host(from)).or_default().push(from);
        self.count += 1;
    }
}

/// One machine can have every address of its IPv6 network.
fn host(address: SocketAddr) -> IpAddr {
    match address.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(quota: &mut Quota, address: impl Fn(u16) -> String) -> usize {
        let addresses = (1..1000).map(|number| address(number).parse().unwrap());
        addresses.filter(|&from| quota.allows(from) && (quota.spend(from), true).1).count()
    }

    #[test]
    fn no_host_takes_the_requests_of_the_others() {
        let quota = &mut Quota::default();
        assert_eq!(heard(quota, |_| "192.0.2.1:1".into()), 1);
        assert_eq!(heard(quota, |port| format!("192.0.2.2:{port}")), 16);
        assert_eq!(heard(quota, |port| format!("[::ffff:192.0.2.2]:{port}")), 0);
        assert_eq!(heard(quota, |number| format!("[2001:db8::{number}]:1")), 16);
        assert_eq!(heard(quota, |port| format!("127.0.0.1:{port}")), 256 - 33);
    }
}
