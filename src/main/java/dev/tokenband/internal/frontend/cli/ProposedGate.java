package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The gate that one measurement suggests, as a YAML file or a Maven project. */
final class ProposedGate {
  private static final double LEAST_MARGIN = 0.15;

  /** A band that is any wider could not catch a halving. */
  private static final double MOST_MARGIN = 0.45;

  private final PastedServer server;
  private final Receipt receipt;
  private final int context;
  private final DoubleSummaryStatistics rates;
  private final double median;

  ProposedGate(PastedServer server, Receipt receipt, int context) {
    this.server = server;
    this.receipt = receipt;
    this.context = context;
    rates =
        receipt.samples(Metric.DECODE, context).stream()
            .mapToDouble(Double::doubleValue)
            .summaryStatistics();
    median = receipt.percentile(Metric.DECODE, context, 1, 50).orElseThrow();
  }

  /** Twice the spread, since another start of the server varies more than runs within one. */
  private double wantedMargin() {
    return Math.max(LEAST_MARGIN, 2 * (rates.getMax() - rates.getMin()) / median);
  }

  boolean isNoisy() {
    return wantedMargin() > MOST_MARGIN;
  }

  String band() {
    double margin = Math.min(MOST_MARGIN, wantedMargin());
    return rounded(median * (1 - margin)) + ".." + rounded(median * (1 + margin));
  }

  private static String rounded(double rate) {
    return new BigDecimal(rate, new MathContext(3)).toPlainString();
  }

  /** The text of one of the templates beside this class. */
  String render(String template) {
    Map<String, Object> values = new HashMap<>();
    // JSON's quoting is also YAML's and Java's. A template leaves out what is empty.
    values.put("llama", server.llama());
    values.put(
        "attributes",
        server.attributes().entrySet().stream()
            .map(each -> Map.of("name", each.getKey(), "value", Json.line(each.getValue())))
            .toList());
    values.put("env", server.env().stream().map(Json::line).collect(joining(", ")));
    values.put("archs", receipt.buildArchs().stream().map(String::valueOf).collect(joining(",")));
    values.put(
        "cpu",
        requireNonNullElse(ReceiptView.fileOf(receipt).facts().cpuFeatures(), List.<String>of())
            .stream()
            .filter(feature -> feature.matches("SSE3|AVX\\w*|FMA|NEON|SVE"))
            .map(Json::line)
            .collect(joining(", ")));
    values.put("draftHead", receipt.draftHead().map(Enum::name).orElse(""));
    values.put("placement", receipt.placement().map(Enum::name).orElse(""));
    values.put("context", context);
    values.put("range", "${band:" + band() + "}");
    values.put(
        "seen",
        "%d runs gave %s to %s tok/s"
            .formatted(rates.getCount(), rounded(rates.getMin()), rounded(rates.getMax())));
    values.put(
        "version", requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "0.3.0"));
    return Mustache.compiler()
        .escapeHTML(false)
        .emptyStringIsFalse(true)
        .compile(Disk.resource(ProposedGate.class, template))
        .execute(values);
  }
}
