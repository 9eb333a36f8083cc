//! Opens connections to a judge, and records whether the last one was made.
//!
//! When a request fails, ureq's error does not say whether the request had already left. But no
//! request can leave before its connection is made. So if that failed, nothing was sent, and the
//! user can safely submit again.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use ureq::unversioned::transport::{
    ConnectProxyConnector, ConnectionDetails, Connector, SocksConnector, TcpConnector,
};

use super::tls::TlsConnector;
use super::trust;

/// Wraps a connector, and stores in `has_connected` whether its latest attempt succeeded.
#[derive(Debug)]
struct RecordingConnector<C> {
    inner: C,
    has_connected: Arc<AtomicBool>,
}

/// Builds the connector that every request uses. After each attempt to connect, `has_connected`
/// says whether the attempt succeeded, including its TLS handshake.
pub fn connector(has_connected: Arc<AtomicBool>) -> Result<impl Connector> {
    let tls = TlsConnector::new(trust::client_config()?);
    // A chain starts from `()`. One of the first three steps opens the socket, depending on which
    // proxy is set, and the last adds TLS if the address is `https`.
    let inner =
        ().chain(SocksConnector::default())
            .chain(ConnectProxyConnector::default())
            .chain(TcpConnector::default())
            .chain(tls);
    Ok(RecordingConnector { inner, has_connected })
}

impl<C: Connector> Connector for RecordingConnector<C> {
    type Out = C::Out;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<()>,
    ) -> Result<Option<C::Out>, ureq::Error> {
        // ureq connects to a proxy by calling this method again from within this call. The outer
        // call ends last, so the value that remains is about the connection to the judge.
        let result = self.inner.connect(details, chained);
        self.has_connected.store(result.is_ok(), Ordering::Relaxed);
        result
    }
}
