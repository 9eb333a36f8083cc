//! Follows the types of values through a method, far enough to tell what is being printed.
//!
//! The instructions are read in their order, and jumps are ignored. A local variable is taken to have
//! the type of what was last stored in it.

use std::collections::HashMap;

use cafebabe::bytecode::Opcode;

use super::{Action, CLASS};

/// The types of a method's values at one of its instructions.
pub struct Values {
    /// The types of the local variables, by their slots.
    locals: HashMap<u16, String>,
    /// The type of the value on top of the stack, if it is known.
    top: Option<String>,
}

impl Values {
    /// The values on entering a method with these `types`, as in `(int, Tree) long`. `receiver` is
    /// the type of `this`, unless the method is static.
    pub fn on_entry(receiver: Option<&str>, types: &str) -> Self {
        let mut locals = HashMap::new();
        let mut slot = 0;
        for parameter in receiver.into_iter().chain(parameters_of(types)) {
            locals.insert(slot, parameter.to_owned());
            slot += if matches!(parameter, "long" | "double") { 2 } else { 1 };
        }
        Self { locals, top: None }
    }

    /// Notes that a `catch` block starts, with its exception on the stack.
    pub fn catch(&mut self, exception: String) {
        self.top = Some(exception);
    }

    /// Follows one instruction, whose last action is given. Returns the type of what it leaves on
    /// the stack.
    pub fn follow(&mut self, opcode: &Opcode, action: Option<&Action>) -> Option<String> {
        let before = self.top.take();
        self.top = match (opcode, action) {
            (Opcode::Aload(slot), _) => self.locals.get(slot).cloned(),
            (Opcode::Astore(slot), _) => {
                match before {
                    Some(stored) => self.locals.insert(*slot, stored),
                    None => self.locals.remove(slot),
                };
                None
            }
            (Opcode::Putfield(_) | Opcode::Putstatic(_), _) => None,
            (Opcode::Checkcast(_), Some(Action::Type(class))) => Some(class.clone()),
            (_, Some(Action::ClassLiteral(_))) => Some(CLASS.to_owned()),
            (_, Some(Action::Use(member))) if member.name == "<init>" => Some(member.owner.clone()),
            (_, Some(Action::Use(member))) => member.types.rsplit(' ').next().map(String::from),
            _ => None,
        };
        self.top.clone()
    }
}

/// The parameters among a method's types, such as `(int, Tree) long`.
pub fn parameters_of(types: &str) -> impl Iterator<Item = &str> {
    let list = types.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let list = list.map_or("", |(parameters, _result)| parameters);
    list.split(", ").filter(|parameter| !parameter.is_empty())
}
