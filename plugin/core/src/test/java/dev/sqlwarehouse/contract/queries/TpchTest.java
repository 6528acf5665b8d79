package dev.sqlwarehouse.contract.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.testing.TestEngine;
import dev.sqlwarehouse.testing.TestProject;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the 22 queries of TPC-H, as dynamic tables, to their own results while orders come, change and go. */
class TpchTest {
    private static final double SCALE = 0.005;
    private static final List<String> CHANGES = List.of("""
            insert into raw.orders select o_orderkey + 1000000, o_custkey, o_orderstatus, o_totalprice + 1, o_orderdate, o_orderpriority,
                o_clerk, o_shippriority, o_comment from raw.orders where o_orderkey % 23 = 0;
            insert into raw.lineitem select l_orderkey + 1000000, l_partkey, l_suppkey, l_linenumber, l_quantity + 20, l_extendedprice + 1,
                l_discount, l_tax, l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment
            from raw.lineitem where l_orderkey % 23 = 0""", """
            update raw.lineitem set l_discount = 0.06, l_quantity = 2, l_shipmode = 'AIR', l_receiptdate = l_commitdate + 1 where l_orderkey % 29 = 0;
            update raw.customer set c_nationkey = 7, c_acctbal = c_acctbal + 5000, c_mktsegment = 'BUILDING' where c_custkey % 31 = 0;
            update raw.supplier set s_nationkey = case s_suppkey when 3 then 3 when 4 then 6 when 5 then 7 else 20 end where s_suppkey between 3 and 6;
            update raw.part set p_brand = 'Brand#23', p_container = 'MED BOX', p_size = 3 where p_partkey % 37 = 0;
            update raw.part set p_type = 'LARGE BRASS', p_size = 15 where p_partkey % 41 = 0;
            update raw.part set p_type = 'ECONOMY ANODIZED STEEL', p_name = 'forest green' where p_partkey % 17 = 0;
            update raw.supplier set s_nationkey = 2 where s_suppkey between 7 and 9;
            update raw.partsupp set ps_supplycost = ps_supplycost + 7 where ps_partkey % 11 = 0""", """
            delete from raw.lineitem where l_orderkey % 19 = 0;
            delete from raw.orders where o_orderkey % 19 = 0 or o_custkey % 41 = 0;
            delete from raw.partsupp where ps_partkey % 13 = 0""");

    private final Map<String, String> queries = new TreeMap<>();
    private TestProject project;

    @Test
    @Tag("slow")
    void onDuckDb(@TempDir Path folder) throws IOException {
        check(folder, TestEngine.DUCKDB);
    }

    @Test
    @Tag("postgres")
    void onPostgres(@TempDir Path folder) throws IOException {
        check(folder, TestEngine.POSTGRES);
    }

    private void check(Path folder, TestEngine engine) throws IOException {
        project = new TestProject(folder, engine);
        project.write(
                "models/sources.yml",
                TpchTable.getTables().stream()
                        .map(table -> "{name: " + table.getTableName() + "}")
                        .collect(joining(", ", "sources: [{name: raw, tables: [", "]}]")));
        for (int number = 1; number <= 22; number++) {
            add(number);
        }
        project.keepingOpen(() -> {
            generate();
            if (engine == TestEngine.POSTGRES) {
                project.sql(
                        "create index on raw.lineitem (l_partkey); create index on raw.lineitem (l_orderkey); create index on raw.orders (o_custkey)");
            }
            project.succeeds("run");
            Map<String, String> rebuilt = new TreeMap<>();
            Set<String> changed = new TreeSet<>();
            Map<String, List<String>> before = contents();
            for (String change : CHANGES) {
                project.sql(change);
                Pattern.compile("OK +(q\\d+) .* full: (.*)")
                        .matcher(project.succeeds("run"))
                        .results()
                        .forEach(line -> rebuilt.put(line.group(1), line.group(2)));
                contents().forEach((name, rows) -> {
                    assertThat(rows).as("%s after %s", name, change).isEqualTo(rows(queries.get(name)));
                    if (!rows.equals(before.put(name, rows))) {
                        changed.add(name);
                    }
                });
            }
            assertThat(changed).as("the queries whose results changed").containsExactlyElementsOf(queries.keySet());
            // A change that reaches a quarter of the rows; an average that every row is held
            // against.
            assertThat(rebuilt).containsOnlyKeys("q17", "q22");
        });
    }

    /** The library has them in Presto's spelling, and the view of Q15 as a statement of its own. */
    private void add(int number) throws IOException {
        try (InputStream file = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            String query = new String(file.readAllBytes(), UTF_8)
                    .replaceFirst("(?m)^--.*\\R", "")
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);(.*);", "with revenue as ($1)$2");
            // Q8 and Q9 also have a column named nation.
            String table =
                    "(?<!AS |WHEN |SELECT\\s{1,9}|BY\\s{1,9})\\b(lineitem|orders|customer|partsupp|part|supplier|region|nation)\\b";
            String name = "q" + number;
            queries.put(name, query.replaceAll(table, "raw.$1"));
            project.write(
                    "models/" + name + ".sql",
                    "<@config materialized='dynamic'/>\n"
                            + queries.get(name).replaceAll("raw\\.(\\w+)", "\\${source('raw', '$1')}"));
        }
    }

    private void generate() {
        Distributions words = Distributions.getDefaultDistributions();
        // The default pool of 300 MB takes many seconds to fill.
        var text = new TextPool(1 << 20, words);
        project.sql("create schema raw");
        load(TpchTable.LINE_ITEM, new LineItemGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.ORDERS, new OrderGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.CUSTOMER, new CustomerGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.PART, new PartGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(SCALE, 1, 1, text));
        load(TpchTable.SUPPLIER, new SupplierGenerator(SCALE, 1, 1, words, text));
        load(TpchTable.NATION, new NationGenerator(words, text));
        load(TpchTable.REGION, new RegionGenerator(words, text));
    }

    private <E extends TpchEntity> void load(TpchTable<E> table, Iterable<E> rows) {
        var relation = new Relation("raw", table.getTableName());
        List<Column> columns = table.getColumns().stream()
                .map(column -> new Column(column.getColumnName(), typeOf(column)))
                .toList();
        project.withSession(session -> {
            session.execute(
                    session.dialect().createTable(relation, session.dialect().noRows(columns), TableOptions.NONE));
            session.writer()
                    .load(
                            relation,
                            columns,
                            sink -> rows.forEach(
                                    row -> sink.accept(List.of(row.toLine().split("\\|")))));
            return session;
        });
    }

    private static SqlType typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case INTEGER, IDENTIFIER -> SqlType.INTEGER;
            case DATE -> SqlType.parse("date");
            case DOUBLE -> SqlType.parse("decimal(15,2)");
            case VARCHAR -> SqlType.TEXT;
        };
    }

    private Map<String, List<String>> contents() {
        return queries.keySet().stream().collect(toMap(name -> name, name -> rows("select * from analytics." + name)));
    }

    /** DuckDB's averages are doubles, whose last digits depend on the order of the rows. */
    private List<String> rows(String query) {
        return project.rows(query).stream()
                .map(row -> Pattern.compile("\\d+\\.\\d{7,}")
                        .matcher(row)
                        .replaceAll(number -> new BigDecimal(number.group())
                                .round(new MathContext(12))
                                .stripTrailingZeros()
                                .toPlainString()))
                .sorted()
                .toList();
    }
}
