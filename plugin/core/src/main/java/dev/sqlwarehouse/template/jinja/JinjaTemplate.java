package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.template.SqlOutput;
import dev.sqlwarehouse.template.jinja.python.Py;
import java.util.List;

/** Holds a parsed Jinja template, with the extensions {@code do} and {@code loopcontrols}. Several threads may render it at once. */
public final class JinjaTemplate {
    private final List<Statement> body;
    private final Location origin;

    /** {@code origin} is the file, with the line on which the text starts if it is only part of it. */
    public JinjaTemplate(String text, Location origin) {
        this.body = StatementParser.template(text, origin);
        this.origin = origin;
    }

    public static boolean hasMarks(String text) {
        return text.contains("{{") || text.contains("{%") || text.contains("{#");
    }

    public Sql render(Run run) {
        var output = new SqlOutput();
        run.blaming(origin, () -> Statement.runAll(body, new Frame(run, origin.path()), output::append));
        return output.toSql();
    }

    /** Returns what the template prints, or where it is one expression, that expression's value. */
    public Py evaluate(Run run) {
        var frame = new Frame(run, origin.path());
        return run.blaming(
                origin,
                () -> run.nested(
                        () -> body.size() == 1 && body.get(0) instanceof Statement.Evaluate only && only.prints()
                                ? only.expression().evaluate(frame)
                                : Output.capture(body, frame)));
    }
}
