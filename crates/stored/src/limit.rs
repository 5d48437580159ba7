//! Lists that are refused while they are read, before they take the memory.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

/// For `deserialize_with`: a list that is refused as soon as it is longer than `MOST`.
pub fn at_most<'de, const MOST: usize, D, T>(reader: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    reader.deserialize_seq(AtMost(MOST, PhantomData))
}

struct AtMost<T>(usize, PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for AtMost<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let too_long =
            || A::Error::custom(format!("this list is over the limit of {} items", self.0));
        if items.size_hint() > Some(self.0) {
            return Err(too_long());
        }
        let list = std::iter::from_fn(|| items.next_element().transpose()).take(self.0 + 1);
        let list: Vec<T> = list.collect::<Result<_, _>>()?;
        if list.len() > self.0 { Err(too_long()) } else { Ok(list) }
    }
}
