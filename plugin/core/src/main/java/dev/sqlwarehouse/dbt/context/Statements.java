package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.agate.ResultTable;
import dev.sqlwarehouse.template.WarehouseReader;
import dev.sqlwarehouse.template.WarehouseWriter;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Provides {@code run_query} and {@code statement}, with the results that one rendering has stored. They do nothing until it is live. */
final class Statements {
    private final NodeContext context;
    private final Map<String, Py> results = new HashMap<>();

    Statements(NodeContext context) {
        this.context = context;
    }

    /** Returns the response and the table. Only a script's statements begin a transaction, since a hook is in its node's or in none. */
    PyDict execute(String sql, boolean begins) {
        if (begins && context.isScript()) {
            context.warehouse().writer().ifPresent(WarehouseWriter::begin);
        }
        WarehouseReader.Result result = context.warehouse().execute(sql);
        return resultOf(
                response(
                        Py.of("OK"),
                        Py.of("OK"),
                        Py.of(result.written()
                                .orElse(
                                        result.columns().isEmpty()
                                                ? -1
                                                : result.rows().size()))),
                tableOf(result));
    }

    private ResultTable tableOf(WarehouseReader.Result result) {
        return ResultTable.of(result, context.project().base().notes().log());
    }

    private static Py response(Py message, Py code, Py rows) {
        return new PyDict().with("_message", message).with("code", code).with("rows_affected", rows);
    }

    private PyDict resultOf(Py response, Py given) {
        ResultTable table = given instanceof ResultTable rows ? rows : tableOf(WarehouseReader.Result.NONE);
        return new PyDict().with("response", response).with("table", table).with("data", table.data());
    }

    Optional<Py> named(String name) {
        return Optional.ofNullable(results.get(name));
    }

    Py call(Args args) {
        if (!context.isLive()) {
            return args.function().equals("statement") ? Py.of("") : Py.none();
        }
        BiFunction<Integer, String, Py> given =
                (place, name) -> args.get(place, name).orElse(Py.none());
        return switch (args.function()) {
            case "run_query" -> execute(args.required(0, "sql").str(), false).dot("table");
            case "load_result" -> named(args.text(0, "name")).orElse(Py.none());
            case "store_result" -> store(args, resultOf(given.apply(1, "response"), given.apply(2, "agate_table")));
            case "store_raw_result" ->
                store(
                        args,
                        resultOf(
                                response(
                                        given.apply(1, "message"),
                                        given.apply(2, "code"),
                                        given.apply(3, "rows_affected")),
                                given.apply(4, "agate_table")));
            default ->
                store(
                        args,
                        execute(
                                args.required(Integer.MAX_VALUE, "caller")
                                        .call(Args.of())
                                        .str(),
                                args.flag(2, "auto_begin", true)));
        };
    }

    private Py store(Args args, Py result) {
        results.put(args.text(0, "name", ""), result);
        return Py.of("");
    }
}
