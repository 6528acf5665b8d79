package dev.sqlwarehouse.template.jinja;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.Sizes;
import java.util.List;

/** Takes what a template prints. Text that is {@code typed} stands in the file as it is. */
interface Output {
    void write(String text, Location origin, boolean typed);

    static Py capture(List<Statement> statements, Frame frame) {
        var buffer = new Buffer();
        Statement.runAll(statements, frame, buffer);
        return buffer.value();
    }

    /** Gathers text for a value. */
    final class Buffer implements Output {
        private final StringBuilder all = new StringBuilder();

        @Override
        public void write(String text, Location origin, boolean typed) {
            Sizes.ofText(all.append(text).length());
        }

        Py value() {
            return Py.of(all.toString());
        }
    }
}
