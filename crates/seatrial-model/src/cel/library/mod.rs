//! The functions that Kubernetes adds to CEL.

mod lists;
mod network;
mod ordered;
mod strings;

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};

use cel::common::types::{self, CelBool, CelInt, CelList, CelString, Kind, Type};
use cel::common::value::{CowVal, StaticVal, Val};
use cel::{Context, Env, ExecutionError, FunctionContext, extensions};

use super::budget;
use crate::formats::Url;

/// The scope that holds every function.
pub(super) static ROOT: LazyLock<Context<'static, 'static>> = LazyLock::new(|| {
    let mut env = Env::stdlib();
    let list = || types::LIST_TYPE;
    let declared = [
        env.add_extension(extensions::strings),
        env.add_extension(extensions::lists),
        env.add_overload("string", "own_string", vec![types::DYN_TYPE], |args| call("string", &args)),
        env.add_member_overload("indexOf", "own", list(), vec![types::DYN_TYPE], |args| call("indexOf", &args)),
        env.add_member_overload("lastIndexOf", "own", list(), vec![types::DYN_TYPE], |args| call("lastIndexOf", &args)),
        env.add_overload("@utc", "utc", vec![types::DYN_TYPE], in_utc),
        env.add_overload("@pay", "pay", vec![types::DYN_TYPE], |args| pay(args, budget::weight)),
        env.add_overload("@compare", "compare", vec![types::DYN_TYPE], |args| pay(args, budget::weight_to_compare)),
        env.add_overload("@loop", "loop", vec![types::DYN_TYPE, types::INT_TYPE], |mut args| {
            let each = args.pop().and_then(|each| Some(*each.downcast_ref::<CelInt>()?.inner())).unwrap_or(1);
            pay(args, |range| {
                range
                    .as_sizer()
                    .map_or(0, |range| budget::weight_to_run(range.size().inner().saturating_mul(each) as usize))
            })
        }),
    ];
    let mut root = Context::with_env(Arc::new(env));
    let own = root.add_function("@own", Box::new(dispatch) as Dispatcher);
    debug_assert!(own.is_ok() && declared.iter().all(Result::is_ok), "{declared:?}");
    root
});

type Dispatcher =
    Box<dyn for<'b, 'v> Fn(&mut FunctionContext<'b, 'v>) -> Result<CowVal<'b, 'v>, ExecutionError> + Send + Sync>;

fn dispatch<'b, 'v>(context: &mut FunctionContext<'b, 'v>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let (name, arguments) = context.args.split_first().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    call(name.downcast_ref::<CelString>().map_or("", CelString::inner), arguments)
}

/// With no time zone given, the parts of a timestamp are those of UTC, whatever offset it was written with.
fn in_utc<'b, 'v>(mut arguments: Vec<CowVal<'b, 'v>>) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let value = arguments.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    let utc = value.downcast_ref::<types::CelTimestamp>().map(|time| time.inner().to_utc().fixed_offset());
    Ok(utc.map_or(value, |utc| CowVal::owned(types::CelTimestamp::from(utc))))
}

fn pay<'b, 'v>(
    mut arguments: Vec<CowVal<'b, 'v>>,
    price: impl Fn(&dyn Val) -> usize,
) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let value = arguments.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    budget::spend(price(&*value))?;
    Ok(value)
}

fn call<'b, 'v>(name: &str, values: &[CowVal<'b, 'v>]) -> Result<CowVal<'b, 'v>, ExecutionError> {
    let arguments: Vec<_> = values.iter().map(|value| Arg::of(&**value)).collect();
    let libraries = [strings::call, ordered::call, network::call];
    let own = libraries.iter().map(|library| library(name, &arguments)).find(|it| !matches!(it, Err(Refusal::NotMine)));
    match own.unwrap_or_else(|| lists::call(name, &arguments, values)) {
        Ok(result) => Ok(CowVal::Owned(result)),
        Err(Refusal::BadArgument) => Err(ExecutionError::function_error(name, "bad argument")),
        Err(Refusal::Error(error)) => Err(error),
        Err(Refusal::NotMine) => {
            Err(ExecutionError::no_such_overload(name, values.iter().map(|it| it.get_type().name().into()).collect()))
        }
    }
}

type Outcome<'v> = Result<Box<dyn Val + 'v>, Refusal>;

enum Refusal {
    /// This library has no such function for these types.
    NotMine,
    BadArgument,
    Error(ExecutionError),
}

impl From<ExecutionError> for Refusal {
    fn from(error: ExecutionError) -> Self {
        Refusal::Error(error)
    }
}

/// An argument, in a form that patterns can match.
enum Arg<'b, 'v> {
    Bool(bool),
    Int(i64),
    Str(&'b str),
    List(&'b [Box<dyn Val + 'v>]),
    Own(&'b Opaque),
    Other,
}

impl<'b, 'v> Arg<'b, 'v> {
    fn of(value: &'b (dyn Val + 'v)) -> Self {
        None.or_else(|| value.downcast_ref::<CelString>().map(|text| Arg::Str(text.inner())))
            .or_else(|| value.downcast_ref::<CelBool>().map(|flag| Arg::Bool(*flag.inner())))
            .or_else(|| value.downcast_ref::<CelInt>().map(|number| Arg::Int(*number.inner())))
            .or_else(|| value.downcast_ref::<CelList>().map(|list| Arg::List(list.inner())))
            .or_else(|| value.downcast_ref::<Opaque>().map(Arg::Own))
            .unwrap_or(Arg::Other)
    }
}

fn boolean(flag: bool) -> Box<dyn Val> {
    Box::new(CelBool::from(flag))
}

fn integer(number: i64) -> Box<dyn Val> {
    Box::new(CelInt::from(number))
}

fn string(text: impl Into<String>) -> Box<dyn Val> {
    Box::new(CelString::from(text.into()))
}

fn list<'v>(items: impl IntoIterator<Item = Box<dyn Val + 'v>>) -> Box<dyn Val + 'v> {
    Box::new(CelList::from(Vec::from_iter(items)))
}

/// A value of one of Kubernetes' own types.
#[derive(Clone, Debug, PartialEq)]
enum Opaque {
    /// In billionths.
    Quantity(i128),
    Version(semver::Version),
    Ip(IpAddr),
    Cidr(IpAddr, u8),
    Url(Arc<Url>),
    Format(&'static str),
}

impl StaticVal for Opaque {}

impl Val for Opaque {
    fn get_type(&self) -> &Type {
        Self::cel_type()
    }

    fn cel_type() -> &'static Type {
        static OPAQUE: Type = Type::simple_type(Kind::Opaque, "Kubernetes value");
        &OPAQUE
    }

    fn equals(&self, other: &dyn Val) -> bool {
        other.downcast_ref::<Opaque>() == Some(self)
    }

    owned_value!();
}
