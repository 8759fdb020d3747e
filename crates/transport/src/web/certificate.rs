use std::fmt;
use std::sync::Arc;

use wtransport::Identity;
use wtransport::tls::rustls::pki_types::pem::PemObject;
use wtransport::tls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use wtransport::tls::rustls::{self, ServerConfig};
use wtransport::tls::self_signed::time::{Duration, OffsetDateTime};
use wtransport::tls::{WEBTRANSPORT_ALPN, server};

use crate::Error;

/// Browsers take a certificate by its hash only if it is valid for at most 14 days.
const DEVELOPMENT_DAYS: u32 = 13;
/// A browser's clock may be behind.
const BACKDATING: Duration = Duration::hours(12);

/// What a server proves itself with to browsers. Needs the feature `webtransport`.
#[derive(Clone)]
pub struct Certificate {
    pub(super) tls: ServerConfig,
    hash: Option<[u8; 32]>,
}

impl Certificate {
    /// A real one, such as Let's Encrypt's `fullchain.pem` and `privkey.pem`.
    #[allow(deprecated, reason = "wtransport uses ring too, and the other provider takes minutes to build")]
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, Error> {
        let refuse = |what: &str, cause: &dyn fmt::Display| Error::Certificate(format!("{what}: {cause}"));
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>();
        let chain = chain.map_err(|cause| refuse("the chain is not PEM", &cause))?;
        // The cause could quote the key.
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| refuse("the key", &"no private key in PEM"))?;
        let mut tls = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|cause| refuse("the chain and the key do not make a pair", &cause))?;
        tls.alpn_protocols = vec![WEBTRANSPORT_ALPN.to_vec()];
        Ok(Self { tls, hash: None })
    }

    /// A new self-signed one, which lasts for 12 days. A page must be given its [`hash`](Self::hash).
    pub fn for_development() -> Self {
        let identity = Identity::self_signed_builder()
            .subject_alt_names(["localhost"])
            .not_before(OffsetDateTime::now_utc() - BACKDATING)
            .validity_days(DEVELOPMENT_DAYS)
            .build()
            .expect("`localhost` is a valid name");
        let hash = identity.certificate_chain().as_slice().first().map(|only| *only.hash().as_ref());
        Self { tls: server::build_default_tls_config(identity), hash }
    }

    /// The SHA-256 of one [for development](Self::for_development), in hexadecimal. A real one needs none.
    pub fn hash(&self) -> Option<String> {
        self.hash.map(|hash| hash.iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certificate").field("hash", &self.hash()).finish_non_exhaustive()
    }
}
