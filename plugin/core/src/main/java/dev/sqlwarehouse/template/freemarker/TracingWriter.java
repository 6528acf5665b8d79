package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.template.SqlOutput;
import freemarker.core.Environment;
import freemarker.core.TemplateElement;
import freemarker.core.TextBlock;
import freemarker.core._CoreAPI;
import java.io.Writer;

/** Passes on what a template prints, with the line that printed it. */
@SuppressWarnings("deprecation") // FreeMarker tells where it is only through its syntax tree
final class TracingWriter extends Writer {
    private final SqlOutput output;
    private final Environment environment;
    private final Location origin;

    /** {@code origin} is the template's file, with the line on which its text starts if it is only part of it. */
    TracingWriter(SqlOutput output, Environment environment, Location origin) {
        this.output = output;
        this.environment = environment;
        this.origin = origin;
    }

    @Override
    public void write(String text) {
        TemplateElement running = _CoreAPI.getInstructionStackSnapshot(environment)[0];
        String file = running.getTemplate().getSourceName();
        Location location = file.equals(origin.path())
                ? TemplateErrors.shifted(origin, running.getBeginLine())
                : new Location(file, running.getBeginLine());
        // A directive such as <#compress> prints text some time after the template gave it.
        output.append(text, location, running instanceof TextBlock && equals(environment.getOut()));
    }

    @Override
    public void write(char[] characters, int offset, int length) {
        write(new String(characters, offset, length));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
