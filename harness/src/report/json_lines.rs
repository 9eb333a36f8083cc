//! The report for editors and scripts that follow a flow as it runs: one JSON object for each event.

use anyhow::Result;

use super::{Reporter, print};
use crate::event::Event;

pub struct JsonLines;

impl Reporter for JsonLines {
    fn receive(&mut self, event: Event) -> Result<()> {
        print(serde_json::to_string(&event)?)
    }
}
