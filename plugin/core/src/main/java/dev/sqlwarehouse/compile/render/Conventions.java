package dev.sqlwarehouse.compile.render;

import dev.sqlwarehouse.compile.config.ConfigLayers;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.engine.dialect.ViewSecurity;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.SecondRenderings;
import dev.sqlwarehouse.manifest.artifact.Provenance;
import dev.sqlwarehouse.manifest.config.Materialization;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.project.CsvSettings;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.template.Scope;
import java.util.Optional;

/** Holds the choices in which kinds of project differ. The defaults are the plugin's own. */
public interface Conventions {
    Conventions OWN = new Conventions() {};

    /** Builds or tests a node by a template of the project's, whose scope may write. */
    interface Script {
        SecondRenderings.Ending run(Node rendered, Scope scope);
    }

    /** Returns the materialization of the model with this id, if a script builds it in place of the plugin. */
    default Optional<Materialization.Scripted> scriptedAs(String id) {
        return Optional.empty();
    }

    default Optional<Script> scriptOf(Node node) {
        return Optional.empty();
    }

    /** Returns whether what the node's template gives must be one query. */
    default boolean needsQuery(Draft draft) {
        return true;
    }

    /** Returns whether a mistake in a node's config or SQL fails that node when its turn comes, and not the whole project before. */
    default boolean failsNodesInTheirTurn() {
        return false;
    }

    /** Returns why the node cannot be built here, though nothing is wrong with it. */
    default Optional<Problem> refusalOf(Draft draft) {
        return Optional.empty();
    }

    /** Returns whether the node's template may choose a source only once it has read the warehouse. */
    default boolean choosesSourcesLate(String id) {
        return false;
    }

    default Provenance provenance() {
        return Provenance.OWN;
    }

    /** Returns what {@code ref} calls the node. No two nodes have the same. */
    default String refName(Draft draft) {
        return draft.name();
    }

    /** Returns a node's config, given what its template has set. */
    default Mapping config(Draft draft, Mapping own, Problems problems) {
        return ConfigLayers.layer(draft.inherited(), ConfigLayers.checked(draft.section(), own, problems));
    }

    /** Returns whether only a template's very first rendering sets config. */
    default boolean settlesConfigOnce(Draft draft) {
        return false;
    }

    /** Returns where a node is built, if the project has rules of its own for that. */
    default Optional<Relation> relationOf(Draft draft, Mapping config) {
        return Optional.empty();
    }

    /** Returns where a test's failures are kept, if the project has rules of its own for that. */
    default Optional<Relation> failuresOf(String test) {
        return Optional.empty();
    }

    /** Returns whether a relation's name starts with that of the connection's own database. */
    default boolean namesDatabase() {
        return false;
    }

    /** Returns how advice spells the printing of an expression. */
    default String printing(String expression) {
        return "${" + expression + "}";
    }

    /** Returns how advice spells a call that only orders the run. */
    default String dependingOn(String call) {
        return "<#assign input = " + call + ">";
    }

    default CsvOptions csvOptions(Draft draft, Mapping config) {
        return CsvSettings.read(config);
    }

    /** Returns whose rights the node's view reads with, if the project says so. */
    default Optional<ViewSecurity> viewSecurity(Draft draft) {
        return Optional.empty();
    }

    /** Returns whether a test that would warn fails. It is no part of the test's config, and so none of its fingerprint. */
    default boolean failsWarningTests() {
        return false;
    }

    /** Returns whether a source fails that is old enough for a warning. */
    default boolean failsWarningFreshness() {
        return false;
    }

    /** Hears of the finished manifest, before any template is rendered with the warehouse at hand. */
    default void linked(Manifest manifest) {}

    /** Hears that a model's file has another text, before that is rendered. */
    default void edited(Draft draft) {}
}
