//! Rewrites a parsed expression into one that the interpreter can run, and that pays for its work as it goes.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, EntryExpr, Expr, LiteralValue};
use cel::parser::PrattParser;

use super::{CompileError, MAX_DEPTH, signatures};

pub(super) fn lower(written: &IdedExpr) -> Result<IdedExpr, CompileError> {
    measure(written, 0)?;
    let mut runnable = written.clone();
    rewrite(&mut runnable, 0)?;
    Ok(runnable)
}

pub(super) fn depth(node: &IdedExpr) -> usize {
    1 + children(node).into_iter().map(depth).max().unwrap_or(0)
}

pub(super) fn free_names(node: &IdedExpr) -> Vec<&str> {
    match &node.expr {
        Expr::Ident(name) => vec![name],
        Expr::Comprehension(fold) => {
            let is_bound =
                |name: &str| name == fold.iter_var || name == fold.accu_var || fold.iter_var2.as_deref() == Some(name);
            let inner = [&fold.loop_cond, &fold.loop_step, &fold.result].into_iter().flat_map(free_names);
            let outer = [&fold.iter_range, &fold.accu_init].into_iter().flat_map(free_names);
            inner.filter(|name| !is_bound(name)).chain(outer).collect()
        }
        Expr::Call(call) if let Some((variables, _)) = late_macro(call) => {
            let (variables, bodies) = call.args.split_at(variables);
            let bound: Vec<_> = variables.iter().flat_map(free_names).collect();
            let inner = bodies.iter().flat_map(free_names).filter(|name| !bound.contains(name));
            inner.chain(call.target.as_deref().into_iter().flat_map(free_names)).collect()
        }
        _ => children(node).into_iter().flat_map(free_names).collect(),
    }
}

/// The number of nodes.
fn measure(node: &IdedExpr, depth: usize) -> Result<usize, CompileError> {
    if depth > MAX_DEPTH {
        return Err(CompileError::TooLarge);
    }
    children(node).into_iter().try_fold(1, |count, child| Ok(count + measure(child, depth + 1)?))
}

/// Lists a node's children, by shared or by mutable reference.
macro_rules! children {
    ($node:expr, $($reference:tt)+) => {
        match $($reference)+ $node.expr {
            Expr::Call(CallExpr { target, args, .. }) => target.into_iter().map(|target| $($reference)+ **target).chain(args).collect(),
            Expr::Comprehension(fold) => vec![
                $($reference)+ fold.iter_range,
                $($reference)+ fold.accu_init,
                $($reference)+ fold.loop_cond,
                $($reference)+ fold.loop_step,
                $($reference)+ fold.result,
            ],
            Expr::List(list) => Vec::from_iter($($reference)+ list.elements),
            Expr::Map(map) => Vec::from_iter($($reference)+ map.entries)
                .into_iter()
                .flat_map(|entry| match $($reference)+ entry.expr {
                    EntryExpr::MapEntry(entry) => vec![$($reference)+ entry.key, $($reference)+ entry.value],
                    EntryExpr::StructField(_) => Vec::new(),
                })
                .collect(),
            Expr::Select(select) => vec![$($reference)+ *select.operand],
            _ => Vec::new(),
        }
    };
}

pub(super) fn children(node: &IdedExpr) -> Vec<&IdedExpr> {
    children!(node, &)
}

fn children_mut(node: &mut IdedExpr) -> Vec<&mut IdedExpr> {
    children!(node, &mut)
}

fn rewrite(node: &mut IdedExpr, depth: usize) -> Result<(), CompileError> {
    if depth > MAX_DEPTH {
        return Err(CompileError::TooLarge);
    }
    if let Expr::Call(call) = &node.expr
        && let Some(expanded) = expand_macro(call)?
    {
        *node = expanded;
    }
    let size = measure(node, 0)?;
    match &mut node.expr {
        Expr::Struct(_) | Expr::Unspecified => return Err(CompileError::Invalid("objects cannot be built".into())),
        Expr::Call(call) => return rewrite_call(call, depth),
        Expr::List(_) | Expr::Map(_) => {
            for entry in children_mut(node) {
                rewrite(entry, depth + 1)?;
                pay_for(entry);
            }
            return Ok(());
        }
        _ => {}
    }
    children_mut(node).into_iter().try_for_each(|child| rewrite(child, depth + 1))?;
    if let Expr::Comprehension(fold) = &mut node.expr {
        let each = IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::Int((size as i64).into())) };
        fold.iter_range = global("@loop", vec![std::mem::take(&mut fold.iter_range), each]);
    }
    Ok(())
}

fn rewrite_call(call: &mut CallExpr, depth: usize) -> Result<(), CompileError> {
    let (name, is_own, has_receiver) = match signatures::resolve(call) {
        Some(found) if !found.signatures.iter().any(|signature| signature.arguments.len() == found.arguments.len()) => {
            return Err(CompileError::Invalid(format!(
                "`{}` cannot take {} arguments",
                call.func_name,
                call.args.len()
            )));
        }
        Some(found) => (found.name, found.signatures.iter().any(|it| it.is_own), found.name.starts_with('.')),
        None => match call.func_name.as_str() {
            "__pairs" => ("pairs", true, false),
            "__merge" => ("merge", true, false),
            "__sortBy" => (".@sortByAssociatedKeys", false, true),
            unknown => return Err(CompileError::Invalid(format!("there is no function `{unknown}`"))),
        },
    };
    call.target.take_if(|_| !has_receiver);
    call.func_name = name.trim_start_matches('.').into();
    let is_flat = matches!(
        call.func_name.as_str(),
        "!_" | "_&&_" | "_||_" | "_?_:_" | "_[_]" | "_[?_]" | "_?._" | "@not_strictly_false" | "size" | "hasValue"
    );
    // The interpreter appends in place only while a loop's step keeps the form `@result + [entry]`.
    let appends = matches!(call.args.first(), Some(IdedExpr { expr: Expr::Ident(name), .. }) if name == "@result");
    let compares = matches!(call.func_name.as_str(), "_==_" | "_!=_" | "@in");
    for argument in call.target.as_deref_mut().into_iter().chain(&mut call.args) {
        rewrite(argument, depth + 1)?;
        if compares && !matches!(argument.expr, Expr::Literal(_)) {
            *argument = global("@compare", vec![std::mem::take(argument)]);
        } else if !is_flat && !appends {
            pay_for(argument);
        }
    }
    if let Some(time) = call.target.as_deref_mut().filter(|_| !is_own && name.starts_with(".get")) {
        *time = global("@utc", vec![std::mem::take(time)]);
    }
    if is_own {
        let name = Expr::Literal(LiteralValue::String(std::mem::replace(&mut call.func_name, "@own".into()).into()));
        let receiver = call.target.take().map(|target| *target);
        call.args.splice(..0, [IdedExpr { id: 0, expr: name }].into_iter().chain(receiver));
    }
    Ok(())
}

fn pay_for(node: &mut IdedExpr) {
    if !matches!(&node.expr, Expr::Literal(literal) if super::budget::weight(&*literal.to_val()) < 16) {
        *node = global("@pay", vec![std::mem::take(node)]);
    }
}

fn global(name: &str, args: Vec<IdedExpr>) -> IdedExpr {
    IdedExpr { id: 0, expr: Expr::Call(CallExpr { func_name: name.into(), target: None, args }) }
}

/// For a macro that the parser lacks: how many variables it binds, and its spelling in those that the parser has.
/// `_0` is the receiver, and `_1` the first argument.
fn late_macro(call: &CallExpr) -> Option<(usize, String)> {
    call.target.as_ref()?;
    let with = |body: &str| format!("[__p[0]].map(_1, [__p[1]].map(_2, {body})[0])[0]");
    let name = call.func_name.as_str();
    Some(match (name, call.args.len()) {
        ("all" | "exists" | "exists_one" | "existsOne", 3) => (2, format!("__pairs(_0).{name}(__p, {})", with("_3"))),
        ("transformList" | "transformMap" | "transformMapEntry", count @ (3 | 4)) => {
            let (filter, result) = if count == 3 { ("true".into(), with("_3")) } else { (with("_3"), with("_4")) };
            let template = match name {
                "transformList" => format!("__pairs(_0).map(__p, {filter}, {result})"),
                "transformMap" => format!("__merge(__pairs(_0).map(__p, {filter}, {{__p[0]: {result}}}))"),
                _ => format!("__merge(__pairs(_0).map(__p, {filter}, {result}))"),
            };
            (2, template)
        }
        ("optMap" | "optFlatMap", 2) => {
            let wrap = if name == "optMap" { "optional.of" } else { "" };
            (1, format!("[_0].map(__p, __p.hasValue() ? {wrap}([__p.value()].map(_1, _2)[0]) : optional.none())[0]"))
        }
        ("sortBy", 2) => (1, "[_0].map(__p, __p.__sortBy(__p.map(_1, _2)))[0]".into()),
        _ => return None,
    })
}

fn expand_macro(call: &CallExpr) -> Result<Option<IdedExpr>, CompileError> {
    let Some((target, (variables, template))) = call.target.as_deref().zip(late_macro(call)) else { return Ok(None) };
    let name = &call.func_name;
    if !call.args.iter().take(variables).all(|variable| matches!(variable.expr, Expr::Ident(_))) {
        return Err(CompileError::Invalid(format!("the variables of `{name}` must be plain names")));
    }
    let mut expanded = PrattParser::new().parse(&template).map_err(|_| CompileError::TooLarge)?;
    substitute(&mut expanded, &[target].into_iter().chain(&call.args).collect::<Vec<_>>());
    Ok(Some(expanded))
}

fn substitute(node: &mut IdedExpr, parts: &[&IdedExpr]) {
    let part = |name: &str| parts.get(name.strip_prefix('_')?.parse::<usize>().ok()?).copied();
    match &mut node.expr {
        Expr::Ident(name) => {
            if let Some(part) = part(name) {
                *node = part.clone();
            }
            return;
        }
        Expr::Comprehension(fold) => {
            if let Some(IdedExpr { expr: Expr::Ident(name), .. }) = part(&fold.iter_var) {
                fold.iter_var = name.clone();
            }
        }
        _ => {}
    }
    children_mut(node).into_iter().for_each(|child| substitute(child, parts));
}
