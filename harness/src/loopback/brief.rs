//! Serves a port for a while, and then frees it for other programs.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Port, Service, exchange};
use crate::process::{CANCEL_LATENCY, Cancel};

/// How long the requests in progress may delay the end. Only a stalled client takes this long.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

/// A port that is being served. Dropping this frees the port, and lets the replies in progress go out.
pub struct Serving {
    stop: Cancel,
    acceptor: Option<JoinHandle<()>>,
    /// Nothing is sent here. Each request holds a sender, so the channel closes with the last reply.
    requests: Receiver<Infallible>,
}

impl Port {
    pub fn serve_briefly(self, service: impl Service) -> io::Result<Serving> {
        for socket in &self.sockets {
            socket.set_nonblocking(true)?;
        }
        let service = Arc::new(service);
        let stop = Cancel::default();
        let its_stop = stop.clone();
        let (in_progress, requests) = channel();
        let acceptor = thread::spawn(move || {
            // One more round follows the order to stop, so that no client is left in the queue.
            let mut is_last_round = false;
            while !is_last_round {
                is_last_round = its_stop.sleep(CANCEL_LATENCY).is_err();
                for socket in &self.sockets {
                    accept_waiting(socket, &service, &in_progress);
                }
            }
        });
        Ok(Serving { stop, acceptor: Some(acceptor), requests })
    }
}

fn accept_waiting(
    socket: &TcpListener,
    service: &Arc<impl Service>,
    in_progress: &Sender<Infallible>,
) {
    while let Ok((stream, _)) = socket.accept() {
        let service = service.clone();
        let in_progress = in_progress.clone();
        let _ = thread::Builder::new().spawn(move || {
            // On some systems, a connection inherits the socket's mode.
            let _ = stream.set_nonblocking(false);
            let connection = exchange(stream, &*service);
            drop(in_progress);
            if let Some(connection) = connection {
                connection.close();
            }
        });
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.stop.set();
        if let Some(acceptor) = self.acceptor.take() {
            let _ = acceptor.join();
        }
        let _ = self.requests.recv_timeout(TIME_TO_FINISH);
    }
}
