//! The pipeline's pictures, against a depth-buffer oracle and against each other.

mod baking;
mod cases;
mod culling;
mod land;
mod life;
mod looking;
mod oracle;
mod painting;
mod random;
mod studio;
mod wireframe;
