package dev.sqlwarehouse.compile.tests;

import dev.sqlwarehouse.compile.render.Ephemerals;
import dev.sqlwarehouse.compile.render.NodeScope;
import dev.sqlwarehouse.compile.render.Renderer;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Query;
import dev.sqlwarehouse.manifest.UnitTest;
import dev.sqlwarehouse.project.InlineCsv;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseFunctions;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Represents a model as one unit test has it: its query and its template both read the given rows. {@code fixtures} are by the
 * names of their inputs, and {@code macros} are the functions that are overridden.
 */
record TestedModel(Model model, Map<String, Mapping> fixtures, Mapping macros, Location given) {
    static final List<Key> FIXTURE = List.of(
            Key.of(
                    "rows",
                    Shape.either(Shape.listOf(Shape.mapOf(Shape.Plain.ANYTHING)), Shape.Plain.TEXT),
                    "A list of rows, or text in the given format"),
            Key.choice("format", Format.class, "How the rows are written; dict by default"));

    private static final String IS_INCREMENTAL = "is_incremental";

    record Rendered(Query query, List<UnitTest.Given> givens) {}

    private enum Format {
        DICT,
        CSV,
        SQL
    }

    static Mapping builtInOnly(Mapping macros) {
        return macros.allowOnly(
                "the macros that can be overridden",
                Stream.concat(Stream.of(IS_INCREMENTAL), WarehouseFunctions.OVERRIDABLE.stream())
                        .toList());
    }

    Rendered render(Renderer renderer, Ephemerals ephemerals) {
        NodeScope scope =
                scope(renderer, ephemerals, macros.flag(IS_INCREMENTAL).orElse(false));
        Sql body = renderer.query(model.query().template(), scope);
        List<UnitTest.Given> givens = new ArrayList<>();
        Map<String, Referent> ctes = new HashMap<>();
        for (Referent input : scope.answers()) {
            // A name in a string may be read all the same, as by query_table(), so rows that are given are used.
            if ((fixtures.containsKey(input.name()) || body.tablesRead().contains(input.id()))
                    && isInput(input, scope)
                    && renderer.settings()
                            .conventions()
                            .scriptedAs(input.id())
                            .filter(script -> script.builds() == NodeKind.UNLISTED)
                            .isEmpty()) {
                String cte = "__given_" + givens.size();
                ctes.put(
                        input.id(),
                        new Referent(cte, new Relation("", cte), cte, cte, input.tableName(), input.alias()));
                givens.add(new UnitTest.Given(
                        input.tableName(), cte, shapeOf(input, renderer, ephemerals), rowsOf(input)));
            }
        }
        // An input that is named within a loop shows once the loop has run.
        fixtures.forEach((name, unused) -> {
            if (!scope.lacksAnswers()
                    && scope.answers().stream().noneMatch(input -> input.name().equals(name))) {
                throw unused.invalid("input", "name an input that " + model.name() + " reads");
            }
        });
        Sql sql = body.rebind(ctes);
        return new Rendered(new Query(sql, sql, model.query().template(), scope.lacksAnswers()), givens);
    }

    private boolean isInput(Referent input, NodeScope scope) {
        return !input.id().equals(model.id()) || scope.isIncremental();
    }

    private NodeScope scope(Renderer renderer, Ephemerals ephemerals, boolean incremental) {
        NodeScope scope = renderer.scope(model.id(), incremental);
        scope.warehouse().orElseThrow().override(macros);
        scope.relations().standIn((input, forRows) -> {
            if (!isInput(input, scope) || (!forRows && !fixtures.containsKey(input.name()))) {
                return Optional.empty();
            }
            WarehouseReader reader = renderer.connection().orElseThrow().reader();
            Supplier<List<Column>> columns = () -> reader.columns(
                    scope.relations().queryFor(input, false).orElseGet(() -> shapeOf(input, renderer, ephemerals)));
            return Optional.of(Sql.of(new Fixtures(renderer.settings().dialect()).select(rowsOf(input), columns)));
        });
        return scope;
    }

    private UnitTest.Fixture rowsOf(Referent input) {
        Mapping rows = fixtures.get(input.name());
        if (rows == null) {
            throw new WarehouseException(
                    given,
                    "no rows are given for the input " + input.name(),
                    "add it under 'given'; 'rows: []' makes it empty");
        }
        return fixture(rows);
    }

    // The model's own table need not exist yet, so its columns come from its query.
    private Sql shapeOf(Referent input, Renderer renderer, Ephemerals ephemerals) {
        if (!input.id().equals(model.id())) {
            return ephemerals.allOf(input, given);
        }
        if (!model.query().provisional() || renderer.connection().isEmpty()) {
            return model.query().sql();
        }
        NodeScope full = scope(renderer, ephemerals, false);
        Sql body = renderer.query(model.query().template(), full);
        return ephemerals
                .query(body, full.parents(), full.answers(), model.query().template(), false)
                .sql();
    }

    static UnitTest.Fixture fixture(Mapping written) {
        Location location = written.locationOf("rows");
        return switch (written.choice("format", Format.class).orElse(Format.DICT)) {
            case DICT -> new UnitTest.Fixture(location, written.mappings("rows"), Optional.empty());
            case CSV ->
                new UnitTest.Fixture(
                        location, InlineCsv.rows(written.requiredText("rows"), location), Optional.empty());
            case SQL -> new UnitTest.Fixture(location, List.of(), Optional.of(written.requiredText("rows")));
        };
    }
}
