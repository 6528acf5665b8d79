package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import dev.sqlwarehouse.template.WarehouseWriter;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.Unsupported;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Provides dbt's {@code adapter}. Its methods that write work in hooks and called macros alone. */
record Adapter(NodeContext context) implements PyObject {
    private static final Set<String> GIVE_LISTS = Set.of(
            "get_columns_in_relation",
            "get_missing_columns",
            "get_column_schema_from_query",
            "list_relations",
            "list_relations_without_caching",
            "list_schemas");
    private static final Set<String> OTHERS = Set.of(
            "get_relation",
            "check_schema_exists",
            "execute",
            "add_query",
            "commit",
            "create_schema",
            "drop_schema",
            "drop_relation",
            "truncate_relation",
            "rename_relation");

    @Override
    public String type() {
        return "adapter";
    }

    @Override
    public Optional<Py> attribute(String name) {
        Dialect dialect = context.project().dialect();
        return Optional.ofNullable(
                switch (name) {
                    case "type" -> Py.function(name, args -> Py.of(dialect.engine()));
                    case "behavior" -> context.project().base().flags().behavior();
                    case "config" ->
                        new RuntimeConfig(context, context.project().packages().root());
                    case "dispatch" -> Py.function(name, context::dispatch);
                    case "quote" ->
                        Py.function(
                                name,
                                args -> Py.of(dialect.quote(
                                        args.required(0, "identifier").str())));
                    case "quote_as_configured" ->
                        Py.function(
                                name,
                                args -> Py.of(
                                        context.project().packages().quotes(args.text(1, "quote_key"))
                                                ? dialect.quote(args.text(0, "identifier"))
                                                : args.text(0, "identifier")));
                    case "Relation" -> DbtRelation.factory(context.project());
                    case "Column" -> DbtColumn.factory(dialect);
                    default ->
                        GIVE_LISTS.contains(name)
                                ? Py.function(name, args -> Py.list(context.isLive() ? list(args) : List.of()))
                                : OTHERS.contains(name)
                                        ? Py.function(
                                                name,
                                                args -> context.isLive()
                                                        ? method(args)
                                                        : name.equals("execute")
                                                                ? Py.tuple(Py.none(), Py.none())
                                                                : Py.none())
                                        : context.builtIn("adapter__" + name).orElse(null);
                });
    }

    private List<? extends Py> list(Args args) {
        var catalog = new CatalogReader(context);
        return switch (args.function()) {
            case "get_columns_in_relation" -> catalog.columnsOf(args.required(0, "relation"));
            case "get_column_schema_from_query" ->
                catalog.columnsOf(SqlText.nested(args.text(0, "sql")) + " as described");
            case "get_missing_columns" -> {
                List<String> present = catalog.columnsOf(args.required(1, "to_relation")).stream()
                        .map(DbtColumn::name)
                        .toList();
                yield catalog.columnsOf(args.required(0, "from_relation")).stream()
                        .filter(column -> !present.contains(column.name()))
                        .toList();
            }
            case "list_schemas" ->
                Py.texts(catalog.schemas(args.text(
                                0, "database", context.project().dialect().database())))
                        .items();
            case "list_relations" ->
                catalog.list(DbtRelation.create(context.project(), args).stored());
            default ->
                catalog.list(DbtRelation.from(args.required(0, "schema_relation"))
                        .stored()
                        .sibling(""));
        };
    }

    private Py method(Args args) {
        var catalog = new CatalogReader(context);
        return switch (args.function()) {
            case "get_relation" ->
                args.given(2, "identifier")
                        .flatMap(name -> catalog.find(DbtRelation.create(context.project(), args)))
                        .map(Py.class::cast)
                        .orElse(Py.none());
            case "check_schema_exists" -> Py.of(list(args.to("list_schemas")).contains(args.required(1, "schema")));
            case "execute", "add_query" -> {
                if (args.function().equals("add_query")
                        && args.given(2, "bindings").filter(Py::isTrue).isPresent()) {
                    throw new Unsupported("add_query with bindings").refusal();
                }
                Py result = context.statements()
                        .execute(
                                args.text(0, "sql"),
                                args.flag(1, "auto_begin", args.function().equals("add_query")));
                yield Py.tuple(result.dot("response"), result.dot("table"));
            }
            case "commit" -> {
                context.warehouse().writer().ifPresent(WarehouseWriter::commit);
                yield Py.none();
            }
            default -> {
                statementOf(args, catalog)
                        .ifPresent(sql -> context.statements()
                                .execute(sql, args.function().equals("rename_relation")));
                yield Py.none();
            }
        };
    }

    private Optional<String> statementOf(Args args, CatalogReader catalog) {
        Dialect dialect = context.project().dialect();
        DbtRelation relation =
                DbtRelation.from(args.required(0, args.function().startsWith("rename") ? "from_relation" : "relation"));
        String schema = dialect.name(relation.stored().sibling(""));
        String name = dialect.name(relation.stored());
        Optional<String> kind = args.function().endsWith("_schema")
                ? Optional.empty()
                : catalog.find(relation).map(found -> found.kind().replace('_', ' '));
        return switch (args.function()) {
            case "create_schema" -> Optional.of("create schema if not exists " + schema);
            case "drop_schema" -> Optional.of("drop schema if exists " + schema + " cascade");
            case "truncate_relation" -> Optional.of("delete from " + name);
            case "drop_relation" ->
                kind.map(found ->
                        "drop " + found + " " + name + (dialect.engine().equals("trino") ? "" : " cascade"));
            default -> {
                Relation renamed =
                        DbtRelation.from(args.required(1, "to_relation")).stored();
                yield Optional.of("alter " + kind.orElse("table") + " " + name + " rename to "
                        + (dialect.engine().equals("trino") ? dialect.name(renamed) : dialect.quote(renamed.name())));
            }
        };
    }
}
