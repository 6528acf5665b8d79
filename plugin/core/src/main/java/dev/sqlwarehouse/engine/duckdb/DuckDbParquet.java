package dev.sqlwarehouse.engine.duckdb;

import static dev.sqlwarehouse.sql.SqlText.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.load.CsvOut;
import dev.sqlwarehouse.engine.load.ParquetFile;
import dev.sqlwarehouse.project.Utf8Paths;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.SqlType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Reads Parquet with a DuckDB in memory, which spares every user the Hadoop libraries. */
public final class DuckDbParquet implements ParquetFile.Opener {
    private static final Dialect DIALECT = new DuckDbDialect("memory");
    private static final String ROW_NUMBER = "file_row_number";
    private static final int EXPORTED_AT_ONCE = 245_760;
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern NESTED = Pattern.compile("(?s)(STRUCT|MAP|UNION)\\(.*|.*]");

    @Override
    public ParquetFile open(Path file) throws IOException {
        var properties = new Properties();
        properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        properties.setProperty("autoinstall_known_extensions", "false");
        properties.setProperty("threads", "1");
        try {
            var opened = new Opened(new DuckDBDriver().connect("jdbc:duckdb:", properties), file);
            try {
                opened.describe();
                return opened;
            } catch (SQLException failure) {
                opened.close();
                throw failure;
            }
        } catch (SQLException failure) {
            throw unreadable(failure);
        }
    }

    @Override
    public long write(Path file, List<Column> columns, Consumer<Consumer<Row>> rows) throws IOException {
        return new ParquetSpool(columns).write(file, rows);
    }

    /** DuckDB would take some characters for a pattern, and folders such as day=1 for columns. */
    static String tableOf(Path file) {
        return "read_parquet(" + literal(Utf8Paths.text(file.toAbsolutePath()).replaceAll("[*?\\[]", "[$0]"))
                + ", hive_partitioning = false)";
    }

    static boolean isNested(String type) {
        return NESTED.matcher(type).matches();
    }

    static IOException unreadable(SQLException failure) {
        String message = String.valueOf(failure.getMessage()).replaceFirst("(?s)\\s*\nLINE \\d+:.*", "");
        return new IOException(message.replaceFirst("(?s).*Error: ", ""), failure);
    }

    private static final class Opened implements ParquetFile {
        private final Connection connection;
        private final Path file;
        private final String table;
        private final BitSet binary = new BitSet();

        private final List<String> names = new ArrayList<>();
        private final List<String> texts = new ArrayList<>();
        private final List<SqlType> types = new ArrayList<>();

        Opened(Connection connection, Path file) {
            this.connection = connection;
            this.file = file;
            this.table = tableOf(file);
        }

        void describe() throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute("set TimeZone = 'UTC'");
                try (ResultSet columns = statement.executeQuery("describe select * from " + table)) {
                    while (columns.next()) {
                        binary.set(names.size(), columns.getString(2).equals("BLOB"));
                        names.add(columns.getString(1));
                        types.add(DIALECT.parseType(columns.getString(2)));
                        texts.add(asText(DIALECT.quote(columns.getString(1)), columns.getString(2)));
                    }
                }
            }
        }

        private void requirePrecision(Collection<Integer> columns) throws IOException {
            var precision = new ParquetPrecision(connection, ParquetFooter.read(file));
            try {
                for (int column : columns) {
                    precision.require(column, names.get(column));
                }
            } catch (SQLException failure) {
                throw unreadable(failure);
            }
        }

        @Override
        public boolean isBinary(int column) {
            return binary.get(column);
        }

        private static String asText(String column, String type) {
            return type.equals("BLOB")
                    ? "hex(" + column + ")"
                    : "cast(" + (isNested(type) ? "to_json(" + column + ")" : column) + " as varchar)";
        }

        @Override
        public List<String> columnNames() {
            return names;
        }

        @Override
        public void read(Set<Integer> wantedColumns, Consumer<List<@Nullable String>> row) throws IOException {
            requirePrecision(wantedColumns);
            String columns = IntStream.range(0, texts.size())
                    .mapToObj(index -> wantedColumns.contains(index) ? texts.get(index) : "null")
                    .collect(joining(", "));
            try (Statement statement = connection.createStatement()) {
                long unread = rowCount();
                try (ResultSet rows =
                        statement.executeQuery("select cast(to_json([" + columns + "]) as varchar) from " + table)) {
                    for (; rows.next(); unread--) {
                        row.accept(cells(rows.getString(1)));
                    }
                }
                // An error in the middle of a streamed result may look like its end.
                if (unread != 0) {
                    throw new IOException("its last " + unread + " rows cannot be decoded");
                }
            } catch (SQLException failure) {
                throw unreadable(failure);
            }
        }

        // The driver pays for each text that it fetches, so a row comes as one JSON array.
        private List<@Nullable String> cells(String array) throws IOException {
            List<@Nullable String> cells = new ArrayList<>(texts.size());
            try (JsonParser parser = JSON.createParser(array)) {
                parser.nextToken();
                for (int index = 0; index < texts.size(); index++) {
                    cells.add(parser.nextTextValue());
                }
            }
            return cells;
        }

        @Override
        public long rowCount() throws IOException {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery("select count(*) from " + table)) {
                result.next();
                return result.getLong(1);
            } catch (SQLException failure) {
                throw unreadable(failure);
            }
        }

        @Override
        public Optional<String> exactly(List<Integer> columns, List<SqlType> wanted) throws IOException {
            requirePrecision(columns);
            List<String> values = IntStream.range(0, columns.size())
                    .mapToObj(index -> ExactCasts.of(
                            DIALECT,
                            DIALECT.quote(names.get(columns.get(index))),
                            types.get(columns.get(index)),
                            wanted.get(index)))
                    .flatMap(Optional::stream)
                    .toList();
            return values.size() < columns.size() || names.stream().anyMatch(ROW_NUMBER::equalsIgnoreCase)
                    ? Optional.empty()
                    : Optional.of("select "
                            + values.stream().map(value -> value + ", ").collect(joining()) + ROW_NUMBER + " + 1 from "
                            + table.replaceFirst("\\)$", ", file_row_number = true)"));
        }

        /** Exports in parts, so that the temporary file stays small. */
        @Override
        public void export(String query, List<@Nullable String> constants, CsvOut.Sink sink) throws IOException {
            String values = constants.stream()
                    .map(text -> ", " + (text == null ? "null" : literal(text)))
                    .collect(joining());
            try (Statement statement = connection.createStatement();
                    var relay = new PartRelay(part -> pour(part, sink))) {
                statement.execute("reset threads");
                for (long first = 0, rows = rowCount(); first < rows; first += EXPORTED_AT_ONCE) {
                    statement.execute(
                            "copy (select *%s from (%s where %s between %s and %s)) to %s (format csv, header false, use_tmp_file false)"
                                    .formatted(
                                            values,
                                            query,
                                            ROW_NUMBER,
                                            first,
                                            first + EXPORTED_AT_ONCE - 1,
                                            literal(relay.open().toString())));
                    relay.handOn();
                }
                relay.await();
            } catch (SQLException failure) {
                throw unreadable(failure);
            }
        }

        private static void pour(Path part, CsvOut.Sink sink) throws IOException {
            byte[] buffer = new byte[1 << 16];
            try (InputStream bytes = Files.newInputStream(part)) {
                for (int read; (read = bytes.read(buffer)) > 0; ) {
                    sink.write(buffer, read);
                }
            }
        }

        @Override
        public void close() throws IOException {
            try {
                connection.close();
            } catch (SQLException failure) {
                throw unreadable(failure);
            }
        }
    }
}
