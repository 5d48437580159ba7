//! The pipeline's pictures, against a depth-buffer oracle and against each other.

mod cases;
mod culling;
mod looking;
mod oracle;
mod painting;
mod random;
mod studio;
mod wireframe;
