import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

const item =
  'flex h-8 cursor-pointer items-center gap-2 rounded px-2 outline-none data-disabled:opacity-50 data-highlighted:bg-subtle';

const tick = (
  <DropdownMenu.ItemIndicator className="ml-auto text-accent">
    <Check />
  </DropdownMenu.ItemIndicator>
);

export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 min-w-52 rounded-lg border bg-surface p-1 shadow-lg outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem(props: {
  icon: LucideIcon;
  onSelect: () => void;
  disabled?: boolean;
  danger?: boolean;
  children: string;
}): ReactNode {
  return (
    <DropdownMenu.Item
      onSelect={props.onSelect}
      disabled={props.disabled}
      className={clsx(item, props.danger && 'text-bad')}
    >
      <props.icon className={clsx(!props.danger && 'text-muted')} />
      {props.children}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: string }): ReactNode {
  return <DropdownMenu.Label className="px-2 pt-2 pb-1 text-xs text-muted">{children}</DropdownMenu.Label>;
}

export function MenuCheck(props: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: string;
}): ReactNode {
  return (
    <DropdownMenu.CheckboxItem checked={props.checked} onCheckedChange={props.onChange} className={item}>
      {props.children}
      {tick}
    </DropdownMenu.CheckboxItem>
  );
}

export function MenuChoice<Value extends string>(props: {
  value: Value;
  options: Record<Value, string>;
  onChange: (value: Value) => void;
}): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={props.value} onValueChange={(value) => props.onChange(value as Value)}>
      {Object.entries<string>(props.options).map(([value, label]) => (
        <DropdownMenu.RadioItem key={value} value={value} className={item}>
          {label}
          {tick}
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
