package dev.sqlwarehouse.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.IntStream;

/** Refuses the columns of a Parquet file whose values DuckDB would round or cut as it reads them. */
record ParquetPrecision(Connection connection, ParquetFooter footer) {
    /** The first eight bytes of an INT96 are the nanoseconds of its day, the lowest first. */
    private static final String NANOSECONDS_OF_INT96 = IntStream.range(0, 8)
            .mapToObj(index -> "substr(hex(v), " + (15 - 2 * index) + ", 2)")
            .collect(joining(" || ", "cast('0x' || ", " as ubigint)"));

    void require(int column, String name) throws IOException, SQLException {
        for (ParquetFooter.Leaf leaf : footer.leaves()) {
            if (leaf.column() == column && leaf.isWideDecimal()) {
                throw new WarehouseException(
                        "the Parquet column '" + name
                                + "' holds decimals of more than 38 digits, which cannot be read without rounding",
                        "export it as text, or with at most 38 digits");
            }
            if (leaf.column() == column && leaf.losesNanoseconds() && hasNanoseconds(leaf)) {
                throw new WarehouseException(
                        "the Parquet column '" + name
                                + "' holds times that are finer than a microsecond, which cannot be read without cutting them",
                        "export it in microseconds, or as text");
            }
        }
    }

    /** Spark and pandas declare nanoseconds by default and mostly have none, so the values decide. */
    private boolean hasNanoseconds(ParquetFooter.Leaf leaf) throws IOException, SQLException {
        Path copy = Files.createTempFile("warehouse-pipe", ".parquet");
        try (Statement statement = connection.createStatement()) {
            footer.copyUntyped(leaf, copy);
            String values = "select v from " + DuckDbParquet.tableOf(copy);
            while (isNested(statement, values)) {
                values = "select * from (select unnest(v) from (" + values + ")) as t(v)";
            }
            try (ResultSet count = statement.executeQuery("select count(*) from (" + values + ") where "
                    + (leaf.isInt96() ? NANOSECONDS_OF_INT96 : "v") + " % 1000 <> 0")) {
                count.next();
                return count.getLong(1) > 0;
            }
        } finally {
            Files.delete(copy);
        }
    }

    private static boolean isNested(Statement statement, String query) throws SQLException {
        try (ResultSet column = statement.executeQuery("describe " + query)) {
            column.next();
            return DuckDbParquet.isNested(column.getString(2));
        }
    }
}
