//! The model of CRDs and their resources, put to the same questions as a real server. No answer is written down here.

use seatrial_cluster::client::WriteOptions;
use seatrial_model::apply::{self, Applier, Manifest, Settings};
use seatrial_model::{Catalog, Cluster, Value, object, yaml};

use crate::{SHARED, eventually};

fn lines(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn crd(group: &str, root: Value) -> Value {
    let version = object! {"name": "v1", "served": true, "storage": true, "schema": object! {"openAPIV3Schema": root}};
    let names = object! {"kind": "Probe", "plural": "probes"};
    let spec = object! {"group": group, "scope": "Cluster", "names": names, "versions": vec![version]};
    let metadata = object! {"name": format!("probes.{group}")};
    object! {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec}
}

fn object_of(properties: Value) -> Value {
    object! {"type": "object", "properties": properties}
}

/// A real server and a model that hold the same CRDs.
struct Pair {
    model: Cluster,
    disagreements: Vec<String>,
    /// How many objects the server refused, and how many it took.
    answers: [usize; 2],
}

impl Pair {
    fn new() -> Pair {
        let minor = SHARED.client().version().unwrap().split('.').nth(1).unwrap().parse().unwrap();
        Pair { model: Cluster::new(Catalog::nearest(minor)), disagreements: Vec::new(), answers: [0; 2] }
    }

    /// Gives a CRD one field for each schema, and returns a maker of resources that set one of them.
    fn define(&mut self, group: &'static str, schemas: &[Value]) -> impl Fn(usize, Value) -> Value + use<> {
        let fields = schemas.iter().enumerate().map(|(index, schema)| (format!("f{index}"), schema.clone()));
        let crd = crd(group, object_of(fields.collect()));
        on_server(&crd, false).unwrap();
        self.model.insert(self.on_model(&crd).unwrap());
        let resource = move |index: usize, value: Value| {
            let mut resource =
                object! {"apiVersion": format!("{group}/v1"), "kind": "Probe", "metadata": object! {"name": "one"}};
            resource.set(&format!("f{index}"), value);
            resource
        };
        eventually("the CRD is served", || {
            SHARED.client().get_path::<Value>(&format!("/apis/{group}/v1/probes")).is_ok()
        });
        resource
    }

    fn on_model(&self, object: &Value) -> Result<Value, String> {
        let mut cluster = self.model.clone();
        // Helm 3 creates an object with a plain request, nulls and all.
        let run = apply::apply(&mut cluster, &[], &[Manifest::new(object.clone(), 0)], &Settings::new(Applier::Helm3));
        let attempt = &run.attempts[0];
        assert_eq!(attempt.unchecked, [], "after {:#?}", self.disagreements);
        cluster.read(&attempt.id, object["apiVersion"].text()).ok_or_else(|| format!("{:?}", attempt.problems))
    }

    /// Whether the server takes the object.
    fn compare(&mut self, label: &str, object: &Value) -> bool {
        let content = |mut stored: Value| {
            stored.remove("metadata");
            stored.remove("status");
            stored
        };
        let (model, server) = (self.on_model(object).map(content), on_server(object, true).map(content));
        if model.as_ref().ok() != server.as_ref().ok() {
            let brief =
                |answer: &Result<Value, String>| format!("{answer:?}").chars().rev().take(400).collect::<Vec<_>>();
            let [model, server] = [&model, &server].map(|answer| brief(answer).iter().rev().collect::<String>());
            self.disagreements.push(format!("{label}\n    model:  {model}\n    server: {server}"));
        }
        self.answers[usize::from(server.is_ok())] += 1;
        server.is_ok()
    }

    fn finish(self) {
        assert!(self.disagreements.is_empty(), "{}", self.disagreements.join("\n"));
        assert!(self.answers.iter().all(|count| *count >= 20), "{:?}", self.answers);
    }
}

fn on_server(object: &Value, dry_run: bool) -> Result<Value, String> {
    let (api_version, kind) = (object["apiVersion"].text(), object["kind"].text());
    let resource =
        seatrial_cluster::client::Resource::cluster_scoped(api_version, kind, &format!("{}s", kind.to_lowercase()));
    let target = resource.at(None, object["metadata"]["name"].text());
    match SHARED.client().create(&target, object, &WriteOptions { dry_run, ..WriteOptions::default() }) {
        Ok(written) => Ok(written.object),
        Err(error) if matches!(error.code(), Some(400 | 422)) => Err(error.to_string()),
        Err(error) => unreachable!("{error}"),
    }
}

#[test]
fn the_same_schemas_are_refused() {
    let mut pair = Pair::new();
    for line in lines(include_str!("schemas.txt")) {
        let root = match line.strip_prefix("root ") {
            Some(root) => yaml::parse(root).unwrap(),
            None => object_of(object! {"spec": yaml::parse(line).unwrap()}),
        };
        pair.compare(line, &crd("schemas.example.com", root));
    }
    pair.finish();
}

#[test]
fn the_same_values_are_refused_pruned_and_defaulted() {
    let rows = lines(include_str!("values.txt")).map(|line| line.split_once(" <- ").unwrap());
    let (schemas, values): (Vec<_>, Vec<_>) =
        rows.map(|(schema, values)| (yaml::parse(schema).unwrap(), yaml::parse(values).unwrap())).unzip();
    let mut pair = Pair::new();
    // Each schema stands in an object of its own, so that its defaults stay out of the other rows.
    let resource = pair
        .define("values.example.com", &Vec::from_iter(schemas.iter().map(|it| object_of(object! {"it": it.clone()}))));
    for (index, (schema, values)) in schemas.iter().zip(&values).enumerate() {
        for value in values.items() {
            pair.compare(&format!("{value} for {schema}"), &resource(index, object! {"it": value.clone()}));
        }
    }
    pair.finish();
}

/// Repeating a rule up to the budget shows its estimated cost: the server must take that many, and not one more.
#[test]
fn rules_compile_cost_and_evaluate_alike() {
    let subject = yaml::parse(include_str!("subject.yaml")).unwrap();
    let mut pair = Pair::new();
    let mut accepted = Vec::new();
    for rule in lines(include_str!("rules.txt")) {
        let mut schema = subject["schema"].clone();
        schema.set("x-kubernetes-validations", vec![object! {"rule": rule}]);
        let repeated = |times: i64| {
            let map = object! {"type": "object", "maxProperties": times, "additionalProperties": schema.clone()};
            crd("costs.example.com", object_of(object! {"spec": map}))
        };
        let (mut fits, mut over) = (0, 1 << 24);
        while over - fits > 1 {
            let middle = if fits == 0 { 1 } else { (fits + over) / 2 };
            *if pair.on_model(&repeated(middle)).is_ok() { &mut fits } else { &mut over } = middle;
        }
        if fits > 0 && pair.compare(&format!("{fits} times {rule}"), &repeated(fits)) {
            accepted.push((rule, schema.clone()));
        }
        pair.compare(&format!("{over} times {rule}"), &repeated(over));
    }
    let resource = pair.define("rules.example.com", &Vec::from_iter(accepted.iter().map(|(_, schema)| schema.clone())));
    for (index, (rule, _)) in accepted.iter().enumerate() {
        for (number, sample) in subject["samples"].items().iter().enumerate() {
            pair.compare(&format!("{rule} on sample {number}"), &resource(index, sample.clone()));
        }
    }
    pair.finish();
}
