package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.template.WarehouseReader;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.util.HashMap;
import java.util.Map;

/** Provides {@code run_query} and {@code statement}, with the results that one rendering has stored. They do nothing until it is live. */
final class Statements {
    private final NodeContext context;
    private final Map<String, Py> results = new HashMap<>();

    Statements(NodeContext context) {
        this.context = context;
    }

    static ResultTable execute(NodeContext context, String sql) {
        return ResultTable.of(
                context.warehouse().execute(sql), context.project().base().notes());
    }

    static Py response(ResultTable table) {
        return new PyDict()
                .with("code", "OK")
                .with("_message", "OK")
                .with("rows_affected", Py.of(table.rows().size()));
    }

    Py call(Args args) {
        if (!context.isLive()) {
            return args.function().equals("statement") ? Py.of("") : Py.none();
        }
        return switch (args.function()) {
            case "run_query" -> execute(context, args.required(0, "sql").str());
            case "load_result" -> results.getOrDefault(args.text(0, "name"), Py.none());
            case "store_result" ->
                store(
                        args.text(0, "name"),
                        args.get(2, "agate_table").orElse(Py.none()) instanceof ResultTable table
                                ? table
                                : ResultTable.of(
                                        WarehouseReader.Result.NONE,
                                        context.project().base().notes()));
            default ->
                store(
                        args.text(0, "name", ""),
                        execute(
                                context,
                                args.required(Integer.MAX_VALUE, "caller")
                                        .call(Args.of())
                                        .str()));
        };
    }

    private Py store(String name, ResultTable table) {
        results.put(
                name,
                new PyDict()
                        .with("response", response(table))
                        .with("table", table)
                        .with("data", table.data()));
        return Py.of("");
    }
}
