import type { ReactElement } from "react";
import type { MemoryFilter, MemoryServer } from "../../api/types";
import { Select } from "../../components/Select";
import { showInvisible } from "../../components/ServerName";
import { AS_TYPED } from "../../form/controls/control";

interface MemoryFiltersProps {
  filter: MemoryFilter;
  servers: MemoryServer[];
  onChange: (filter: MemoryFilter) => void;
}

export function MemoryFilters({ filter, servers, onChange }: MemoryFiltersProps): ReactElement {
  return (
    <div className="memory-filters">
      <input
        className="input"
        aria-label="Search memory"
        placeholder="Search memory"
        value={filter.query}
        onChange={(event) => onChange({ ...filter, query: event.target.value })}
        {...AS_TYPED}
      />
      <Select
        aria-label="Answers to"
        value={filter.server ?? ""}
        onChange={(event) => onChange({ ...filter, server: event.target.value || null })}
      >
        <option value="">All servers</option>
        {[...new Set(servers.map(({ name }) => name))].map((name) => (
          <option key={name} value={name}>
            {showInvisible(name)}
          </option>
        ))}
      </Select>
    </div>
  );
}
