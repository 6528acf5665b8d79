package dev.sqlwarehouse.template.freemarker;

import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.project.ProjectSource;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.template.Globals;
import dev.sqlwarehouse.template.TemplateLanguage;
import dev.sqlwarehouse.template.Templates;
import java.util.List;
import java.util.concurrent.ForkJoinPool;

/** This is the product's own template language. */
public final class FreeMarker implements TemplateLanguage {
    @Override
    public Templates open(ProjectSource source, List<TextFile> macros, Globals globals, Problems problems) {
        return new FreeMarkerTemplates(source, macros, globals, problems);
    }

    @Override
    public boolean isTemplate(String text) {
        return hasMarks(text);
    }

    static boolean hasMarks(String text) {
        return text.contains("${") || text.contains("<#");
    }

    @Override
    public void warmUp() {
        ForkJoinPool.commonPool().execute(Sandbox::warmUp);
    }
}
