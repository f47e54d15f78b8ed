//! Keeps every type's JSON and TypeScript spelling the same without repeating the derives.

/// Structs and enums with camelCase names on the wire.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// A group of requests, as lines of `"type" => Fields -> Reply: Effect, DEADLINE, [Senders];`.
/// The last three are its [`Terms`](crate::Terms).
macro_rules! requests {
    ($(#[$doc:meta])* $group:ident {$(
        $name:literal => $fields:ident -> $reply:ty: $effect:ident, $deadline:ident, [$($from:ident),*];
    )*}) => {
        $(#[$doc])*
        #[derive(Debug, Clone)]
        #[allow(clippy::large_enum_variant, reason = "a request is moved only a few times")]
        pub enum $group { $($fields($fields),)* }

        impl $group {
            pub fn parse(
                name: &str,
                message: &mut serde_json::Value,
            ) -> Option<$crate::Result<Self>> {
                match name {
                    $($name => Some($crate::read_fields(message.take()).map(Self::$fields)),)*
                    _ => None,
                }
            }

            pub fn terms(&self) -> $crate::Terms {
                match self { $(Self::$fields(_) => <$fields as $crate::Call>::TERMS,)* }
            }

            pub(crate) fn describe(api: &mut $crate::typescript::Api) {
                $(api.request::<$fields>($name);)*
            }
        }

        $(impl $crate::Call for $fields {
            type Reply = $reply;
            const TERMS: $crate::Terms = $crate::Terms {
                effect: $crate::Effect::$effect,
                deadline: $crate::Deadline::$deadline,
                senders: &[$($crate::Sender::$from),*],
            };
        })*
    };
}
