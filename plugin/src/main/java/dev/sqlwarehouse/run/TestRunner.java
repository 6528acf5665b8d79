package dev.sqlwarehouse.run;

import dev.sqlwarehouse.compile.DataTest;
import dev.sqlwarehouse.compile.TestConfig;
import dev.sqlwarehouse.diagnostic.Problem;
import dev.sqlwarehouse.diagnostic.Spelling;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Redirect;
import dev.sqlwarehouse.sql.Relation;
import dev.sqlwarehouse.sql.SqlText;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Runs one data test. */
final class TestRunner {
    private static final int SAMPLE_ROWS = 5;

    private TestRunner() {}

    /** {@code previews} stand in for relations whose new rows are not yet published. */
    static Outcome run(Session session, DataTest test, Map<Relation, String> previews) {
        String badRows = SqlText.nested(Redirect.apply(test.query().sql(), previews)) + " as bad_rows";
        long count = session.query("select count(*) from " + badRows).get(0).count(0);
        TestConfig config = test.config();
        Status status = config.blocks() && config.errorIf().holdsFor(count)
                ? Status.FAIL
                : config.warnIf().holdsFor(count) ? Status.WARN : Status.PASS;
        if (status == Status.PASS) {
            return new Outcome(
                    status, count == 0 ? OptionalLong.empty() : OptionalLong.of(count), "", "", Optional.empty());
        }
        var sample = new Outcome.Sample(new ArrayList<>(), new ArrayList<>());
        session.stream("select * from " + badRows + " limit " + SAMPLE_ROWS, columns -> {
            sample.columns().addAll(columns);
            return sample.rows()::add;
        });
        String found = "the test " + test.name() + " found " + Spelling.count(count, "bad row")
                + (count > SAMPLE_ROWS ? ", among them:" : ":");
        return new Outcome(
                status,
                OptionalLong.of(count),
                "",
                new Problem(test.info().location(), found, "").toString(),
                Optional.of(sample));
    }
}
