//! A map may have millions of buildings, so such lists name each field once, as a column.

macro_rules! columns {
    ($table:ident of $row:ident { $first:ident: $first_type:ty, $($(#[$about:meta])* $name:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy)]
        pub struct $row {
            pub $first: $first_type,
            $($(#[$about])* pub $name: $type,)*
        }

        #[derive(Default, serde::Serialize, serde::Deserialize)]
        pub struct $table {
            $first: Vec<$first_type>,
            $($name: Vec<$type>,)*
        }

        impl $table {
            /// `None` if its columns differ in length.
            pub fn rows(&self) -> Option<impl ExactSizeIterator<Item = $row>> {
                let row = |index: usize| $row { $first: self.$first[index], $($name: self.$name[index],)* };
                let count = self.$first.len();
                ($(self.$name.len() == count)&&*).then(|| (0..count).map(row))
            }
        }

        impl FromIterator<$row> for $table {
            fn from_iter<I: IntoIterator<Item = $row>>(rows: I) -> Self {
                let mut table = Self::default();
                for row in rows {
                    table.$first.push(row.$first);
                    $(table.$name.push(row.$name);)*
                }
                table
            }
        }
    };
}

pub(crate) use columns;
