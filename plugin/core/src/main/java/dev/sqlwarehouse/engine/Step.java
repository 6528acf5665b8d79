package dev.sqlwarehouse.engine;

import static dev.sqlwarehouse.sql.SqlText.literal;

import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.Catalog;
import dev.sqlwarehouse.engine.catalog.CatalogReader;
import dev.sqlwarehouse.engine.catalog.ExistingRelation;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.engine.dialect.TableOptions;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.SqlType;
import dev.sqlwarehouse.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Represents one write of a publish. Steps are data: a session applies them, and a dry run prints them. */
public sealed interface Step {
    /** Returns the statements in short, for a dry run. Engines add what keeps views, grants and indexes. */
    List<String> outline(Dialect dialect);

    /** Returns whether it changes a table's definition, and not just its rows. */
    default boolean isDdl() {
        return !(this instanceof Write || this instanceof Append || this instanceof SavePosition);
    }

    /** Says how a statement's joins are to be planned: see {@link Session#hashingJoins} and {@link Session#preferringIndexes}. */
    enum Joins {
        ANYHOW,
        HASHED,
        BY_INDEX
    }

    /** Represents a statement that changes rows. */
    record Write(String sql, Joins joins) implements Step {
        public Write(String sql) {
            this(sql, Joins.ANYHOW);
        }

        @Override
        public List<String> outline(Dialect dialect) {
            return List.of(sql);
        }
    }

    /** Adds rows that the plugin holds as text. */
    record Append(Relation table, List<Column> columns, List<List<@Nullable String>> rows) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return List.of("-- load " + Spelling.count(rows.size(), "row") + " into " + dialect.name(table));
        }
    }

    /** Records how far a reader has come. One that is {@code deferred} is only remembered, until its run stores several at once. */
    record SavePosition(Relation table, long number, String reader, String content, boolean deferred) implements Step {
        public static final List<Column> COLUMNS = List.of(
                new Column("position_number", SqlType.BIGINT),
                new Column("reader", SqlType.TEXT),
                new Column("content", SqlType.TEXT));

        @Override
        public List<String> outline(Dialect dialect) {
            return deferred
                    ? List.of()
                    : List.of("insert into %s (position_number, reader, content) values (%s, %s, %s)"
                            .formatted(dialect.name(table), number, literal(reader), literal(content)));
        }
    }

    /** Creates an empty table of the plugin's own. */
    record CreateTable(Relation table, List<Column> columns) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return List.of(dialect.createTable(table, dialect.noRows(columns), TableOptions.NONE));
        }
    }

    static List<Step> writes(List<String> statements) {
        return statements.stream().<Step>map(Write::new).toList();
    }

    /** Gives each named privilege to exactly these roles. */
    record Grant(Relation relation, Map<String, List<String>> rolesByPrivilege) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return List.of("-- set the grants on " + dialect.name(relation));
        }
    }

    /** Creates an index, by the statement that is its definition. */
    record CreateIndex(Catalog.Index index) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return List.of(index.definition());
        }
    }

    /** Drops one of the plugin's own indexes, so that a replacement does not carry it over either. */
    record DropIndex(Relation table, String name) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return List.of("drop index " + dialect.name(table.sibling(name)));
        }
    }

    /** Gives a table those of these {@link CatalogReader#attachments} that it lacks, each by its clause of ALTER TABLE. */
    record Constrain(Relation table, Map<Attachment, String> clauses) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return clauses.values().stream()
                    .map(clause -> "alter table " + dialect.name(table) + " " + clause)
                    .toList();
        }
    }

    /** Takes off those of these {@link CatalogReader#attachments} that a table has. */
    record DropAttachments(Relation table, Set<Attachment> attachments) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return attachments.stream()
                    .map(name -> "-- drop the " + name.words().replaceAll("\\R", " ") + " of " + dialect.name(table))
                    .toList();
        }
    }

    /** Renames columns, in this order and each from its key to its value, and gives the relation the name {@code to}, in its schema. */
    record Rename(ExistingRelation existing, Relation to, List<Map.Entry<String, String>> columns) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            Relation from = existing.relation();
            return Stream.concat(
                            columns.stream()
                                    .map(column -> "alter table %s rename column %s to %s"
                                            .formatted(
                                                    dialect.name(from),
                                                    dialect.quote(column.getKey()),
                                                    dialect.quote(column.getValue()))),
                            moves()
                                    ? Stream.of(dialect.rename(from, to)
                                            .replaceFirst(
                                                    "table", existing.kind().toString()))
                                    : Stream.empty())
                    .toList();
        }

        public boolean moves() {
            return !existing.relation().equals(to);
        }

        public String nameOf(String column) {
            return columns.stream()
                    .filter(pair -> pair.getKey().equalsIgnoreCase(column))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(column);
        }

        public List<Column> applyTo(List<Column> before) {
            return before.stream()
                    .map(column -> new Column(nameOf(column.name()), column.type()))
                    .toList();
        }

        /** Returns the index as it is defined under the new names. */
        public Catalog.Index applyTo(Catalog.Index index, Dialect dialect) {
            var definition = new StringBuilder(index.definition());
            List<Token> tokens = SqlScanner.tokens(index.definition());
            List<Token> fromOn =
                    tokens.stream().dropWhile(token -> !token.is("on")).toList();
            List<Token> keys = fromOn.stream()
                    .dropWhile(token -> !token.is("(") && !token.is("using"))
                    .toList();
            for (int at = keys.size() - 2; at > 0; at--) {
                Token token = keys.get(at);
                if (token.isName()
                        && !keys.get(at + 1).is("(")
                        && !nameOf(token.exactName()).equals(token.exactName())) {
                    definition.replace(token.start(), token.end(), dialect.quote(nameOf(token.exactName())));
                }
            }
            if (!keys.isEmpty()) {
                definition.replace(fromOn.get(0).end(), keys.get(0).start(), " " + dialect.name(to) + " ");
            }
            return new Catalog.Index(to, index.name(), definition.toString());
        }
    }

    /** Adds columns, NULL in existing rows. */
    record AddColumns(Relation table, List<Column> columns, ExistingRelation existing) implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            return columns.stream()
                    .map(column -> dialect.addColumn(table, column))
                    .toList();
        }
    }

    /**
     * Puts a query's rows or definition under a name, and keeps what is attached to what has it now. Where the rows
     * already lie in {@code staged}, the query reads that table, and an engine may move it into place. {@code spare} is a
     * scratch name that the engine may use.
     */
    record Replace(
            Relation target,
            RelationKind kind,
            String query,
            Optional<Relation> staged,
            Relation spare,
            TableOptions options,
            Optional<ExistingRelation> existing)
            implements Step {
        @Override
        public List<String> outline(Dialect dialect) {
            String name = dialect.name(target);
            return List.of(staged.map(rows -> "-- replace " + name + " by " + dialect.name(rows) + ", in one step")
                    .orElse("create or replace " + kind + " " + name + " as\n" + query));
        }
    }
}
