//! The clock, the time zone and chance. The program has no network.

use std::time::Duration;

use async_trait::async_trait;
use futures_timer::Delay;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use retrace_engine::platform::{Clock, Host};
use retrace_protocol::{Event, Time};
use retrace_providers::{Http, Request, Response, Unreachable};

pub struct System {
    pub spoken: Vec<String>,
}

pub fn now() -> Time {
    Timestamp::now().as_millisecond()
}

fn random() -> u64 {
    getrandom::u64().expect("the system gives random numbers")
}

#[async_trait(?Send)]
impl Clock for System {
    fn now(&self) -> Time {
        now()
    }

    async fn sleep(&self, milliseconds: Time) {
        Delay::new(Duration::from_millis(milliseconds.max(0) as u64)).await;
    }

    /// An engine here has one request at a time.
    async fn yield_now(&self) {}
}

impl Host for System {
    fn utc_offset(&self, at: Time) -> i64 {
        let moment = Timestamp::from_millisecond(at).unwrap_or_default();
        i64::from(TimeZone::system().to_offset(moment).seconds()) * 1_000
    }

    fn random_id(&self) -> String {
        format!("{:016x}{:016x}", random(), random())
    }

    fn languages(&self) -> Vec<String> {
        self.spoken.clone()
    }

    fn announce(&self, _: Event) {}
}

#[async_trait(?Send)]
impl Http for System {
    async fn send(&self, _: Request) -> Result<Response, Unreachable> {
        Err(Unreachable)
    }

    async fn sleep(&self, duration: Duration) {
        Delay::new(duration).await;
    }

    fn random(&self) -> f64 {
        random() as f64 / u64::MAX as f64
    }
}
