package io.fluxfit.read.csv;

import io.fluxfit.read.spi.Format;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.Sniffer;

/** Tables. Almost any text can be one, so this format explains the refusal if none fits. */
public final class CsvFormat implements Format {
  @Override
  public String name() {
    return "csv";
  }

  @Override
  public Sniffer sniffer(ReadRequest request, byte[] bytes, int from, int to, boolean ended) {
    TableHead head = new TableHead(request, bytes, from, to, ended);
    return request.options().columns().isEmpty() ? new HeaderSearch(head) : new RowSearch(head);
  }
}
