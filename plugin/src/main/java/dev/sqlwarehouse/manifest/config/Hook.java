package dev.sqlwarehouse.manifest.config;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A user's statement. Unless told otherwise it commits with the node's rows, where the engine has transactions. One that reads the
 * warehouse is rendered {@code again} when its turn comes, and its {@code sql} is provisional.
 */
public record Hook(Location location, Sql sql, boolean inTransaction, Optional<Function<WarehouseReader, Sql>> again) {
    private static final Set<String> ENDS = Set.of("commit", "rollback");
    private static final Set<String> BEGINS = Set.of("begin", "start");
    private static final Set<String> SETS = Set.of("set", "reset", "use", "pragma");

    public Hook(Location location, Sql sql, boolean inTransaction) {
        this(location, sql, inTransaction, Optional.empty());
    }

    /** The hook as it is to run now. */
    public Hook rendered(WarehouseReader reader) {
        return again.map(render -> new Hook(location, render.apply(reader), inTransaction))
                .orElse(this);
    }

    /** Whether it begins or ends a transaction, as hooks written for dbt do to get out of dbt's. */
    public boolean controlsTransactions() {
        return !controls().isEmpty();
    }

    /** Its text for use outside a transaction: it finds one if it expects one, and leaves none open. */
    public String selfContained() {
        List<String> controls = controls();
        return controls.isEmpty()
                ? sql.text()
                : (ENDS.contains(controls.get(0)) ? "begin; " : "")
                        + sql.text()
                        + (BEGINS.contains(controls.get(controls.size() - 1)) ? "\n; commit" : "");
    }

    /** Whether it may leave its connection other than it found it. */
    public boolean changesSession() {
        return again.isPresent()
                || controlsTransactions()
                || firstWords().anyMatch(SETS::contains)
                || SqlScanner.tokens(sql.text()).stream().anyMatch(token -> token.is("set_config"));
    }

    /** Whether it may change the rows of a table of this name. */
    public boolean writesTo(Relation table) {
        return again.isPresent()
                || Pattern.compile(
                                "(?i)\\b(?:update|into|truncate(?:\\s+table)?|delete\\s+from)\\s+(?:only\\s+)?(?:(?:\\w+|\"[^\"]*\")\\.)*\"?"
                                        + Pattern.quote(table.name()) + "(?![\\w.])")
                        .matcher(sql.text())
                        .find();
    }

    /** Whether it may bear on what a node's table holds: it may write to it, read another node, or change a setting. */
    public boolean mayShape(Relation table) {
        return writesTo(table)
                || changesSession()
                || firstWords().anyMatch(Set.of("alter", "call", "do")::contains)
                || SqlScanner.tokens(sql.text()).stream()
                        .map(Token::name)
                        .anyMatch(Set.of("temp", "temporary", "function", "macro")::contains)
                || sql.referents().stream().anyMatch(named -> !named.relation().equals(table));
    }

    private List<String> controls() {
        return firstWords()
                .filter(word -> ENDS.contains(word) || BEGINS.contains(word))
                .toList();
    }

    // Of each statement, but for those whose effect stays within the transaction.
    private Stream<String> firstWords() {
        List<Token> tokens = SqlScanner.tokens(sql.text());
        return IntStream.range(0, tokens.size())
                .filter(index -> index == 0 || tokens.get(index - 1).is(";"))
                .filter(index -> index + 1 == tokens.size()
                        || !(tokens.get(index + 1).is("to")
                                || tokens.get(index + 1).is("local")))
                .mapToObj(index -> tokens.get(index).name());
    }
}
