//! Making and deleting projects, and moving items between them.

use super::*;

fn projects_of(archive: &Archive, id: &Value) -> Value {
    each(&archive.item(id)["places"], "/project")
}

#[test]
fn the_active_project_receives_what_is_new_and_has_its_own_timeline() {
    let archive = Archive::new();
    archive.page("home");
    let work = archive.project("Work");
    archive.activate(&work);
    archive.page("plan");
    let archive = archive.restarted();
    assert_eq!(archive.listed(json!({"project": 0})), json!(["home"]));
    assert_eq!(archive.listed(json!({"project": work})), json!(["plan"]));
    assert_eq!(archive.listed(json!({})), json!(["plan", "home"]));
    let library = archive.ask("library", json!({"project": work}));
    assert_eq!(each(&library["projects"], "/items"), json!([1, 1]));
    assert_eq!(each(&library["sites"], "/name"), json!(["plan.example"]));
}

#[test]
fn a_name_must_be_neither_empty_nor_taken() {
    let archive = Archive::new();
    let work = archive.project("  Work\n");
    let refusal = |name| archive.refusal("createProject", json!({"name": name})).1;
    assert_eq!(refusal(" \t"), "name: cannot be empty");
    assert_eq!(refusal("WORK"), "name: “WORK” is already in use");
    assert_eq!(refusal("Personal"), "name: “Personal” is already in use");
    archive.ask("renameProject", json!({"id": work, "name": "work"}));
    assert_eq!(each(&archive.ask("library", json!({}))["projects"], "/name"), json!(["", "work"]));
    let missing = archive.refusal("renameProject", json!({"id": 99, "name": "x"}));
    assert_eq!(missing, (ErrorCode::NotFound, "id: there is no project 99".into()));
}

#[test]
fn a_moved_item_stays_moved_when_it_is_captured_again() {
    let archive = Archive::new();
    let (id, work, trip) = (archive.page("a"), archive.project("Work"), archive.project("Trip"));
    let place = |project: &Value, copy: bool, from: Value| {
        archive.ask(
            "placeItems",
            json!({"ids": [id], "project": project, "copy": copy, "from": from}),
        );
        archive.page("a");
        projects_of(&archive, &id)
    };
    assert_eq!(place(&work, true, json!(0)), json!([0, work]));
    assert_eq!(place(&trip, false, json!(0)), json!([work, trip]));
    assert_eq!(place(&work, false, Value::Null), json!([work]));
}

#[test]
fn deleting_a_project_moves_its_items_and_leaves_no_room_behind() {
    let archive = Archive::new();
    let (work, trip) = (archive.project("Work"), archive.project("Trip"));
    archive.activate(&work);
    let id = archive.page("plan");
    archive.shelve(&id, &work, "Drafts");
    archive.tag(&id, "later");
    archive.ask("deleteProject", json!({"id": work, "moveTo": trip}));
    assert_eq!(archive.item(&id)["places"], json!([{"project": trip, "room": null}]));
    assert_eq!(archive.item(&id)["tags"], json!(["later"]));
    assert_eq!(archive.ask("library", json!({}))["rooms"], json!([]));
    // The setting still names the project that is gone.
    assert_eq!(projects_of(&archive, &archive.page("next")), json!([0]));
}

#[test]
fn forgetting_a_project_spares_loci_and_what_another_project_has() {
    let archive = Archive::new();
    let (shared, work) = (archive.page("shared"), archive.project("Work"));
    archive.activate(&work);
    archive.page("shared");
    let own = archive.page("own");
    let locus = archive.ask("crystallise", json!({"id": own}))["id"].clone();
    archive.ask("deleteProject", json!({"id": work, "moveTo": null}));
    let archive = archive.restarted();
    assert_eq!(archive.item(&own), Value::Null);
    assert_eq!(projects_of(&archive, &shared), json!([0]));
    assert_eq!(projects_of(&archive, &locus), json!([0]));
}

#[test]
fn a_refused_deletion_changes_nothing() {
    let archive = Archive::new();
    let work = archive.project("Work");
    let refusal = |id: &Value, to: &Value| {
        archive.refusal("deleteProject", json!({"id": id, "moveTo": to})).1
    };
    assert_eq!(refusal(&json!(0), &work), "id: the default project cannot be deleted");
    assert!(refusal(&work, &work).starts_with("moveTo:"));
    assert_eq!(each(&archive.ask("library", json!({}))["projects"], "/id"), json!([0, work]));
}

#[test]
fn an_item_from_outside_the_project_in_view_is_moved_and_not_copied() {
    let archive = Archive::new();
    let (id, work, trip) = (archive.page("a"), archive.project("Work"), archive.project("Trip"));
    archive.ask("placeItems", json!({"ids": [id], "project": trip, "copy": false, "from": work}));
    assert_eq!(projects_of(&archive, &id), json!([trip]));
}
