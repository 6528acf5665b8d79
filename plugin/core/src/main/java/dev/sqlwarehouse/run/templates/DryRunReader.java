package dev.sqlwarehouse.run.templates;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.materialize.plan.DryRun;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.WarehouseReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Answers a template in a dry run. Columns are those that the run would build, and rows are those that are there now. */
public final class DryRunReader implements WarehouseReader {
    private final Session session;
    private final DryRun.Staging staging;
    private final SessionReader real;
    private final Set<String> selected;
    private final Predicate<String> isUnbuiltSelf;
    private final Predicate<String> isOutdated;
    private final Consumer<String> doubted;

    /** {@code doubted} hears the id of each node about which a real run may get another answer. */
    public DryRunReader(
            Session session,
            Set<String> selected,
            DryRun.Staging staging,
            Predicate<String> isUnbuiltSelf,
            Predicate<String> isOutdated,
            Consumer<String> doubted) {
        this.session = session;
        this.selected = selected;
        this.staging = staging;
        this.real = new SessionReader(session);
        this.isUnbuiltSelf = isUnbuiltSelf;
        this.isOutdated = isOutdated;
        this.doubted = doubted;
    }

    @Override
    public List<Column> columns(Sql query) {
        return readsUnbuiltSelf(query) ? List.of() : staging.describe(query.text());
    }

    @Override
    public Optional<Result> rows(Sql query, int most) {
        if (readsUnbuiltSelf(query)) {
            return Optional.of(Result.NONE);
        }
        List<String> outdated = query.tablesRead().stream().filter(isOutdated).toList();
        if (outdated.isEmpty()) {
            return real.rows(query, most);
        }
        staging.describe(query.text());
        outdated.forEach(doubted);
        return session.bindFailure(query.text()).isEmpty() ? real.rows(query, most) : Optional.empty();
    }

    private boolean readsUnbuiltSelf(Sql query) {
        Optional<String> self =
                query.tablesRead().stream().filter(isUnbuiltSelf).findFirst();
        self.ifPresent(doubted);
        return self.isPresent();
    }

    @Override
    public Set<String> selected() {
        return selected;
    }
}
