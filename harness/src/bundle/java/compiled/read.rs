//! Reads the class files of a build.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use cafebabe::attributes::{AttributeData, AttributeInfo, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{
    BootstrapArgument, ConstantPoolItem, InvokeDynamic, LiteralConstant, Loadable, NameAndType,
    ObjectArrayType,
};
use cafebabe::{
    AccessFlags, ClassAccessFlags, ClassFile, FieldAccessFlags, FieldInfo, MethodAccessFlags,
    MethodInfo,
};

use super::values::Values;
use super::{Access, Action, Class, Classes, Member, MemberKind, Reference, Step};
use crate::files::read_whole;
use crate::message::fault_at;

/// The start of the name of the table behind a `switch` on an enum. The enum's package follows it.
const SWITCH_TABLE: &str = "$SwitchMap$";

/// Reads the user's classes from a build's folder. `top_level` has the full names of those that are
/// not nested.
pub fn read_classes(folder: &Path, top_level: &BTreeSet<String>) -> Result<Classes> {
    let mut classes = Classes::default();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "class") {
            continue;
        }
        let content = read_whole(&path)?;
        let file = cafebabe::parse_class(&content).map_err(|error| {
            let cause = format!("cannot read this class, so a bundle cannot be checked: {error}");
            fault_at(&path, cause, "compile for an older Java, with a flag such as `--release 21`")
        })?;
        if let Some(class) = (Reader { file: &file, top_level }).class() {
            classes.0.insert(class.name.clone(), class);
        }
    }
    Ok(classes)
}

/// Reads one class file.
struct Reader<'a> {
    file: &'a ClassFile<'a>,
    top_level: &'a BTreeSet<String>,
}

impl Reader<'_> {
    /// Returns the class, if it is one of the user's.
    fn class(&self) -> Option<Class> {
        let file = self.file;
        let full_name = file.this_class.replace('/', ".");
        let name = self.without_package(&full_name)?;
        let parents = file.super_class.iter().chain(&file.interfaces);
        let mut members: Vec<_> = file.fields.iter().map(|field| self.field(field)).collect();
        members.extend(file.methods.iter().map(|method| self.method(method)));
        members.retain(|member| !only_widens_access(member));
        Some(Class {
            name: name.to_owned(),
            package: full_name[..full_name.len() - name.len()].to_owned(),
            is_public: file.access_flags.contains(ClassAccessFlags::PUBLIC),
            parents: parents.map(|parent| self.class_name(parent)).collect(),
            members,
            mentions: self.mentions(),
        })
    }

    /// Drops the package from a class's full name, if the class is one of the user's.
    fn without_package<'n>(&self, full_name: &'n str) -> Option<&'n str> {
        let mut outer_names = full_name.match_indices('$').map(|(at, _)| &full_name[..at]);
        let is_users = self.top_level.contains(full_name)
            || outer_names.any(|outer| self.top_level.contains(outer));
        if is_users { full_name.rsplit('.').next() } else { None }
    }

    /// Spells a class that the file names as `java/util/List`, or an array such as `[I`.
    fn class_name(&self, name: &str) -> String {
        if name.starts_with('[') {
            return self.types(name);
        }
        let full_name = name.replace('/', ".");
        self.without_package(&full_name).unwrap_or(&full_name).to_owned()
    }

    /// Spells a descriptor such as `(I[J)V` as `(int, long[]) void`.
    fn types(&self, descriptor: &str) -> String {
        let Some((parameters, result)) = descriptor.split_once(')') else {
            return self.list_of_types(descriptor);
        };
        format!("({}) {}", self.list_of_types(parameters), self.list_of_types(result))
    }

    fn list_of_types(&self, descriptor: &str) -> String {
        let mut types = Vec::new();
        let mut brackets = String::new();
        let mut letters = descriptor.chars();
        while let Some(letter) = letters.next() {
            let element = match letter {
                '(' => continue,
                '[' => {
                    brackets += "[]";
                    continue;
                }
                'L' => {
                    let name: String = letters.by_ref().take_while(|&c| c != ';').collect();
                    self.class_name(&name)
                }
                _ => primitive(letter).to_owned(),
            };
            types.push(element + &std::mem::take(&mut brackets));
        }
        types.join(", ")
    }

    /// The classes that the file names in its code, in descriptors and in generic signatures.
    fn mentions(&self) -> Vec<String> {
        let file = self.file;
        let mut descriptors = Vec::new();
        for item in file.constantpool_iter() {
            match item {
                ConstantPoolItem::ClassInfo(name) if name.starts_with('[') => {
                    descriptors.push(name.into_owned());
                }
                ConstantPoolItem::ClassInfo(name) => descriptors.push(format!("L{name};")),
                ConstantPoolItem::NameAndType(member) => {
                    descriptors.push(member.descriptor.into_owned());
                }
                _ => {}
            }
        }
        descriptors.extend(signature(&file.attributes));
        for field in &file.fields {
            descriptors.push(field.descriptor.to_string());
            descriptors.extend(signature(&field.attributes));
        }
        for method in &file.methods {
            descriptors.push(method.descriptor.to_string());
            descriptors.extend(signature(&method.attributes));
        }

        let parts = descriptors.iter().flat_map(|descriptor| descriptor.split([';', '<', ':']));
        let mut names = BTreeSet::new();
        for (_, name) in parts.filter_map(|part| part.split_once('L')) {
            names.insert(self.class_name(name));
        }
        names.into_iter().filter(|name| name.contains('.')).collect()
    }

    fn field(&self, field: &FieldInfo) -> Member {
        let flags = field.access_flags;
        let kind = if flags.contains(FieldAccessFlags::SYNTHETIC) {
            MemberKind::Helper
        } else if flags.contains(FieldAccessFlags::ENUM) {
            MemberKind::EnumConstant
        } else {
            MemberKind::Field
        };
        let mut steps = Vec::new();
        for attribute in &field.attributes {
            if let AttributeData::ConstantValue(value) = &attribute.data {
                steps.push(Step { line: None, action: literal(value), value: None });
            }
        }
        Member {
            name: member_name(&field.name),
            types: self.types(&field.descriptor.to_string()),
            kind,
            access: access(flags.bits()),
            is_static: flags.contains(FieldAccessFlags::STATIC),
            steps,
        }
    }

    fn method(&self, method: &MethodInfo) -> Member {
        let flags = method.access_flags;
        let kind = if flags.contains(MethodAccessFlags::BRIDGE) {
            MemberKind::Bridge
        } else if flags.contains(MethodAccessFlags::SYNTHETIC) {
            MemberKind::Helper
        } else {
            MemberKind::Method
        };
        let types = self.types(&method.descriptor.to_string());
        let is_static = flags.contains(MethodAccessFlags::STATIC);
        let receiver = (!is_static).then(|| self.class_name(&self.file.this_class));
        let mut steps = Vec::new();
        for attribute in &method.attributes {
            if let AttributeData::Code(code) = &attribute.data {
                steps = self.steps(code, Values::on_entry(receiver.as_deref(), &types));
            }
        }
        Member {
            name: member_name(&method.name),
            types,
            kind,
            access: access(flags.bits()),
            is_static,
            steps,
        }
    }

    fn steps(&self, code: &CodeData, mut values: Values) -> Vec<Step> {
        let lines = line_table(code);
        let line_at = |offset: usize| {
            let after = lines.partition_point(|&(start, _)| start <= offset);
            lines[..after].last().map(|&(_, line)| line)
        };
        let mut steps = Vec::new();
        for (offset, opcode) in code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes) {
            let line = line_at(*offset);
            let mut handlers = code.exception_table.iter();
            if let Some(handler) =
                handlers.find(|handler| usize::from(handler.handler_pc) == *offset)
                && let Some(caught) = &handler.catch_type
            {
                values.catch(self.class_name(caught));
            }
            let actions = self.actions(opcode);
            let value = values.follow(opcode, actions.last());
            steps.extend(actions.into_iter().map(|action| Step {
                line,
                action,
                value: value.clone(),
            }));
        }
        for handler in &code.exception_table {
            if let Some(caught) = &handler.catch_type {
                let line = line_at(handler.handler_pc.into());
                let action = Action::Type(self.class_name(caught));
                steps.push(Step { line, action, value: None });
            }
        }
        steps
    }

    fn actions(&self, opcode: &Opcode) -> Vec<Action> {
        let action = match opcode {
            Opcode::Getfield(member)
            | Opcode::Getstatic(member)
            | Opcode::Putfield(member)
            | Opcode::Putstatic(member)
            | Opcode::Invokeinterface(member, _)
            | Opcode::Invokespecial(member)
            | Opcode::Invokestatic(member)
            | Opcode::Invokevirtual(member) => {
                self.using(&member.class_name, &member.name_and_type)
            }
            Opcode::Invokedynamic(call) => return self.dynamic_call(call),
            Opcode::New(class) => Action::Type(self.class_name(class)),
            Opcode::Anewarray(class)
            | Opcode::Checkcast(class)
            | Opcode::Instanceof(class)
            | Opcode::Multianewarray(class, _) => Action::Type(match class {
                ObjectArrayType::ArrayType(array) => self.types(&array.to_string()),
                ObjectArrayType::BinaryName(name) => self.class_name(name),
            }),
            Opcode::Ldc(value) | Opcode::LdcW(value) | Opcode::Ldc2W(value) => match value {
                Loadable::LiteralConstant(value) => literal(value),
                Loadable::ClassInfo(class) => Action::ClassLiteral(self.class_name(class)),
                _ => Action::Other("Ldc".into()),
            },
            Opcode::Bipush(number) => Action::Number(number.to_string()),
            Opcode::Sipush(number) | Opcode::Iinc(_, number) => Action::Number(number.to_string()),
            Opcode::Lookupswitch(table) => return switch(&table.match_offsets),
            Opcode::Tableswitch(table) => {
                let cases: Vec<_> = (table.low..=table.high).zip(table.jumps.clone()).collect();
                return switch(&cases);
            }
            _ => plain_action(opcode),
        };
        vec![action]
    }

    fn using(&self, owner: &str, member: &NameAndType) -> Action {
        Action::Use(Reference {
            owner: self.class_name(owner),
            name: member_name(&member.name),
            types: self.types(&member.descriptor),
        })
    }

    /// The actions of a call that is linked as the program runs, such as one that makes a lambda or
    /// joins strings. The arguments of its bootstrap method say what it does.
    fn dynamic_call(&self, call: &InvokeDynamic) -> Vec<Action> {
        let mut actions = vec![Action::Other(call.name_and_type.name.to_string())];
        let bootstrap = self.bootstrap_methods().get(usize::from(call.attr_index));
        for argument in bootstrap.into_iter().flat_map(|bootstrap| &bootstrap.arguments) {
            actions.push(match argument {
                BootstrapArgument::LiteralConstant(value) => literal(value),
                BootstrapArgument::ClassInfo(class) => Action::Type(self.class_name(class)),
                BootstrapArgument::MethodHandle(to) => self.using(&to.class_name, &to.member_ref),
                BootstrapArgument::MethodType(types) => Action::Other(self.types(types)),
            });
        }
        actions.push(Action::Other(self.types(&call.name_and_type.descriptor)));
        actions
    }

    fn bootstrap_methods(&self) -> &[BootstrapMethodEntry<'_>] {
        for attribute in &self.file.attributes {
            if let AttributeData::BootstrapMethods(methods) = &attribute.data {
                return methods;
            }
        }
        &[]
    }
}

/// Whether a method only passes on a call of the same method. A public class gets one for each
/// public method that it inherits from a class that is not public, as no library's is in a bundle.
fn only_widens_access(method: &Member) -> bool {
    let calls_namesake = |step: &Step| match &step.action {
        Action::Use(target) => target.name == method.name && target.types == method.types,
        _ => false,
    };
    method.kind == MemberKind::Bridge && method.steps.iter().any(calls_namesake)
}

fn member_name(name: &str) -> String {
    if name.starts_with(SWITCH_TABLE) { SWITCH_TABLE } else { name }.to_owned()
}

fn access(bits: u16) -> Access {
    let flags = AccessFlags::from_bits_truncate(bits);
    if flags.contains(AccessFlags::PUBLIC) {
        Access::Public
    } else if flags.contains(AccessFlags::PROTECTED) {
        Access::Protected
    } else if flags.contains(AccessFlags::PRIVATE) {
        Access::Private
    } else {
        Access::Package
    }
}

fn primitive(letter: char) -> &'static str {
    match letter {
        'B' => "byte",
        'C' => "char",
        'D' => "double",
        'F' => "float",
        'I' => "int",
        'J' => "long",
        'S' => "short",
        'Z' => "boolean",
        _ => "void",
    }
}

fn signature(attributes: &[AttributeInfo]) -> Option<String> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Signature(signature) => Some(signature.to_string()),
        _ => None,
    })
}

/// The offset at which each line's code starts, with the line's number, in the order of the offsets.
fn line_table(code: &CodeData) -> Vec<(usize, usize)> {
    let mut lines = Vec::new();
    for attribute in &code.attributes {
        if let AttributeData::LineNumberTable(table) = &attribute.data {
            lines.extend(table.iter().map(|row| (row.start_pc.into(), row.line_number.into())));
        }
    }
    lines.sort_by_key(|&(start, _)| start);
    lines
}

fn literal(value: &LiteralConstant) -> Action {
    match value {
        LiteralConstant::Integer(number) => Action::Number(number.to_string()),
        LiteralConstant::Long(number) => Action::Number(format!("{number}L")),
        LiteralConstant::Float(number) => Action::Number(format!("{number:?}f")),
        LiteralConstant::Double(number) => Action::Number(format!("{number:?}")),
        LiteralConstant::String(text) => Action::Text(text.to_string()),
        LiteralConstant::StringBytes(bytes) => Action::Text(bytes.escape_ascii().to_string()),
    }
}

/// The actions of a `switch`, from each key and the offset that it jumps to: the keys in the order of
/// their branches, with a mark after each branch.
fn switch(cases: &[(i32, i32)]) -> Vec<Action> {
    let mut cases = cases.to_vec();
    cases.sort_by_key(|&(_, offset)| offset);
    let mut actions = Vec::new();
    for branch in cases.chunk_by(|a, b| a.1 == b.1) {
        actions.extend(branch.iter().map(|(key, _)| Action::Number(key.to_string())));
        actions.push(Action::Other("Case".into()));
    }
    actions
}

/// The action of an instruction that names nothing. A small constant is a part of the instruction's
/// own name, as in `Iconst3` and `IconstM1`.
fn plain_action(opcode: &Opcode) -> Action {
    let text = format!("{opcode:?}");
    let name = text.split('(').next().unwrap_or_default();
    let Some((kind, digits)) = name.split_once("const") else {
        return Action::Other(name.to_owned());
    };
    let suffix = match kind {
        "I" => "",
        "L" => "L",
        "F" => ".0f",
        "D" => ".0",
        _ => return Action::Other(name.to_owned()),
    };
    Action::Number(digits.replace('M', "-") + suffix)
}
