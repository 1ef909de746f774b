<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE ps_hwpc_eventlist SYSTEM "list.dtd">
<ps_hwpc_eventlist class="PAPI" domain="all">
  <ps_hwpc_event type="preset" name="PAPI_L1_DCM"/>
  <ps_hwpc_event type="native" name="cpu/event=0x3c,umask=1/"/>
</ps_hwpc_eventlist>
