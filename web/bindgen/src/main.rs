//! Writes the JavaScript that loads the engine.
//!
//! This is wasm-bindgen's own tool as a crate of the workspace, so that the lock file keeps it at
//! the engine's version and nobody has to install it.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: whowins-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?;
    bindgen.remove_name_section(true);
    Ok(bindgen.typescript(true).omit_default_module_path(true).generate(folder)?)
}
