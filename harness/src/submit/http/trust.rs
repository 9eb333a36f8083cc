//! Decides which servers' certificates are trusted.
//!
//! The trusted authorities are Mozilla's, which are built in. If the user sets `SSL_CERT_FILE`, the
//! certificates in that file replace them. rustls then does its usual checks: that the certificate
//! is within its dates, that an authority signed it, and that it names the host.
//!
//! A contest's own server often has a self-signed certificate. curl accepts one that the user has
//! listed, and rustls does not. So there are two exceptions, and both apply only to a certificate
//! that is in `SSL_CERT_FILE` byte for byte:
//!
//! 1. It needs no authority's signature. It must still be within its dates.
//! 2. If it has no subject alternative names, it may name the host in its common name.
//!
//! The server always has to prove that it holds the certificate's private key.

use std::sync::Arc;

use anyhow::Result;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

use crate::message::At;

/// The object identifier of a common name, 2.5.4.3, as DER encodes it.
const COMMON_NAME_ID: &[u8] = &[0x06, 0x03, 0x55, 0x04, 0x03];

/// Checks a certificate as rustls does, apart from the two exceptions at the top of this file.
#[derive(Debug)]
struct Verifier {
    /// The trusted authorities.
    roots: RootCertStore,
    /// The certificates in `SSL_CERT_FILE`. There are none if that is not set.
    listed: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

/// Builds the TLS configuration. Fails if `SSL_CERT_FILE` names a file that cannot be read.
pub fn client_config() -> Result<ClientConfig> {
    #[allow(deprecated, reason = "the alternative is a C library that takes minutes to build")]
    let provider = rustls::crypto::ring::default_provider();
    let verifier = Verifier::from_environment(provider.signature_verification_algorithms)?;
    // rustls calls any replacement of its verifier dangerous. No check is turned off by that call.
    let config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    Ok(config)
}

impl Verifier {
    /// Trusts the certificates in `SSL_CERT_FILE` if that is set, and otherwise the built-in ones.
    fn from_environment(algorithms: WebPkiSupportedAlgorithms) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        let mut listed = Vec::new();
        match std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()) {
            Some(file) => {
                let pem = std::fs::read(&file).at(&file)?;
                // An entry that cannot be parsed is skipped, and so is not trusted.
                listed.extend(CertificateDer::pem_slice_iter(&pem).flatten());
                roots.add_parsable_certificates(listed.iter().cloned());
            }
            None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
        }
        Ok(Self { roots, listed, algorithms })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let is_listed = self.listed.iter().any(|listed| listed == certificate);

        let chain_check = verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &self.roots,
            intermediates,
            now,
            self.algorithms.all,
        );
        if let Err(error) = chain_check {
            // This is the first exception: the user vouches for the certificate itself.
            let is_excepted = is_listed && lacks_an_authority(&error);
            if !is_excepted {
                return Err(error);
            }
        }

        if let Err(error) = verify_server_name(&parsed, name) {
            // This is the second exception. `openssl req -x509` puts the host only in the common
            // name, unless it is told otherwise.
            let is_excepted = is_listed
                && lacks_alternative_names(&error)
                && has_common_name(certificate, &name.to_str());
            if !is_excepted {
                return Err(error);
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    // The next two methods check that the server holds the private key. They are rustls's own.

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Whether `error` says that a certificate is its own authority, or has an unknown one. webpki checks
/// the dates before either, so both errors imply that the dates are good.
fn lacks_an_authority(error: &Error) -> bool {
    match error {
        Error::InvalidCertificate(CertificateError::UnknownIssuer) => true,
        Error::InvalidCertificate(CertificateError::Other(other)) => {
            matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
        }
        _ => false,
    }
}

/// Whether `error` says that a certificate has no subject alternative names at all. The error for a
/// certificate that names other hosts does not count.
fn lacks_alternative_names(error: &Error) -> bool {
    match error {
        Error::InvalidCertificate(CertificateError::NotValidForNameContext {
            presented, ..
        }) => presented.is_empty(),
        _ => false,
    }
}

/// Whether a common name in the certificate's subject is `host`, in any letter case. A wildcard
/// matches nothing.
///
/// webpki does not parse the subject, so this searches its bytes. That is enough only because the
/// certificate is one that the user listed, and not one that a stranger could have crafted.
fn has_common_name(certificate: &CertificateDer, host: &str) -> bool {
    let Ok(certificate) = webpki::EndEntityCert::try_from(certificate) else { return false };
    let subject = certificate.subject();
    for start in memchr::memmem::find_iter(subject, COMMON_NAME_ID) {
        // The identifier is followed by the kind of string, its length and its text.
        let after_id = &subject[start + COMMON_NAME_ID.len()..];
        let [_kind, length, rest @ ..] = after_id else { continue };
        let Some(common_name) = rest.get(..usize::from(*length)) else { continue };
        if common_name.eq_ignore_ascii_case(host.as_bytes()) {
            return true;
        }
    }
    false
}
